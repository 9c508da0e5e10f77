; The per-user installer. windows.py defines PAYLOAD, OUTPUT, VERSION, NUMERIC_VERSION, SEP and perhaps ICON.
; Switches: /S is silent, /PATH adds the program to PATH, and /D=FOLDER, last and unquoted, chooses the folder.
Unicode true
; Debian's NSIS can make a 64-bit installer, which a 64-bit-only Wine runs. The official one is 32-bit only.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include user_path.nsh

!define WINDOW "Toolsift-window.exe"
!define CONSOLE "toolsift.exe"
!define APPS_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Toolsift"
!define FILE_TYPE "Toolsift.Project"

Name "Toolsift"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Toolsift"
InstallDirRegKey HKCU "${APPS_KEY}" "InstallLocation"
VIProductVersion "${NUMERIC_VERSION}"
VIAddVersionKey "ProductName" "Toolsift"
VIAddVersionKey "FileDescription" "Toolsift installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "MIT licence"

!ifdef ICON
  !define MUI_ICON "${ICON}"
  !define MUI_UNICON "${ICON}"
!endif
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Toolsift will be removed. Your projects and settings stay."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. Stop before half of its files are gone.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Toolsift, then retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort "Toolsift is still running."
    ${EndIf}
  ${Loop}
!macroend

; By name, never the whole folder: someone may have saved a project in it.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "${CONSOLE}"
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\${WINDOW}"
  Delete "$INSTDIR\${CONSOLE}"
!macroend

!macro AnnounceFileTypes
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section "Toolsift"
  SectionIn RO
  ; Old libraries left beside new ones could be loaded in their place.
  ${If} ${FileExists} "$INSTDIR\${WINDOW}"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File "${PAYLOAD}${SEP}${WINDOW}"
  File "${PAYLOAD}${SEP}${CONSOLE}"
  SetOutPath "$INSTDIR\_internal"
  File /r "${PAYLOAD}${SEP}_internal${SEP}*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"

  ; This becomes the shortcut's working folder, where file dialogs start.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Toolsift.lnk" "$INSTDIR\${WINDOW}"

  WriteRegStr HKCU "Software\Classes\.toolsift" "" "${FILE_TYPE}"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "Toolsift project"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\${WINDOW}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${APPS_KEY}" "DisplayName" "Toolsift"
  WriteRegStr HKCU "${APPS_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${APPS_KEY}" "DisplayIcon" "$INSTDIR\${WINDOW},0"
  WriteRegStr HKCU "${APPS_KEY}" "Publisher" "Toolsift"
  WriteRegStr HKCU "${APPS_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${APPS_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${APPS_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${APPS_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${APPS_KEY}" "NoRepair" 1
SectionEnd

Section /o "Add the toolsift command to PATH" PathSection
  !insertmacro EditUserPath AddEntry
  WriteRegDWORD HKCU "${APPS_KEY}" "OnPath" 1
SectionEnd

Section "-Leave PATH if it was unticked"
  ReadRegDWORD $0 HKCU "${APPS_KEY}" "OnPath"
  ${If} $0 == 1
  ${AndIfNot} ${SectionIsSelected} ${PathSection}
    !insertmacro EditUserPath RemoveEntry
    DeleteRegValue HKCU "${APPS_KEY}" "OnPath"
  ${EndIf}
SectionEnd

Function .onInit
  ; An upgrade keeps the earlier choice.
  ReadRegDWORD $0 HKCU "${APPS_KEY}" "OnPath"
  ${GetParameters} $1
  ClearErrors
  ${GetOptions} $1 "/PATH" $2
  ${IfNot} ${Errors}
  ${OrIf} $0 == 1
    !insertmacro SelectSection ${PathSection}
  ${EndIf}
FunctionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  !insertmacro EditUserPath RemoveEntry
  Delete "$SMPROGRAMS\Toolsift.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.toolsift" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "Software\Classes\.toolsift"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
  !insertmacro AnnounceFileTypes
  DeleteRegKey HKCU "${APPS_KEY}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
