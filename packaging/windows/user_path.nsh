; Adds $INSTDIR to the user's PATH, or removes it. An NSIS string holds 1,024 characters and a PATH may
; be longer, so the value stays in a buffer of its own size and never passes through a variable.
;
; $0 the key, $1 the value's type, $2 a size in bytes, $3 the buffer, which holds ";PATH;",
; $4 where PATH starts in it, $5 where ";$INSTDIR;" is in it, or 0, $6 a result, $7 scratch.
!include LogicLib.nsh
!include WinMessages.nsh

!define /ifndef ERROR_FILE_NOT_FOUND 2
!define TYPE_EXPANDABLE 2

!macro EditUserPath EDIT
  ; HKEY_CURRENT_USER, to query and set values.
  System::Call 'advapi32::RegCreateKeyExW(p -2147483647, w "Environment", i 0, p 0, i 0, i 3, p 0, *p .r0, p 0) i .r6'
  ${If} $6 = 0
    System::Call 'advapi32::RegQueryValueExW(p r0, w "Path", p 0, p 0, p 0, *i 0 r2)'
    IntOp $7 ${NSIS_MAX_STRLEN} * 4
    IntOp $7 $7 + $2
    System::Alloc $7
    Pop $3
    IntPtrOp $4 $3 + 2
    System::Call 'kernel32::lstrcpyW(p r3, w ";")'
    System::Call 'advapi32::RegQueryValueExW(p r0, w "Path", p 0, *i .r1, p r4, *i r2) i .r6'
    ${If} $6 = ${ERROR_FILE_NOT_FOUND}
      StrCpy $1 ${TYPE_EXPANDABLE}
      StrCpy $6 0
    ${EndIf}
    ; A PATH that could not be read is not written.
    ${If} $6 = 0
      System::Call 'kernel32::lstrcatW(p r3, w ";")'
      StrCpy $7 ";$INSTDIR;"
      System::Call 'shlwapi::StrStrIW(p r3, w r7) p .r5'
      !insertmacro ${EDIT}
    ${EndIf}
    System::Free $3
    System::Call 'advapi32::RegCloseKey(p r0)'
  ${EndIf}
!macroend

!macro AddEntry
  ${If} $5 == 0
    ; An empty PATH, or one that ends in a semicolon as Windows leaves it, must not gain an empty entry.
    System::Call 'kernel32::lstrlenW(p r4) i .r2'
    IntOp $7 $2 * 2
    IntPtrOp $5 $3 + $7
    IntPtrOp $7 $5 - 2
    System::Call 'kernel32::lstrcmpW(p r7, w ";;") i .r6'
    StrCpy $7 "$INSTDIR;"
    ${If} $2 = 1
      System::Call 'kernel32::lstrcpyW(p r4, w r7)'
    ${ElseIf} $6 = 0
      StrCpy $7 "$7;"
      System::Call 'kernel32::lstrcpyW(p r5, w r7)'
    ${Else}
      System::Call 'kernel32::lstrcatW(p r4, w r7)'
    ${EndIf}
    !insertmacro WriteUserPath
  ${EndIf}
!macroend

!macro RemoveEntry
  ${If} $5 != 0
    StrLen $7 ";$INSTDIR"
    IntOp $7 $7 * 2
    IntPtrOp $7 $5 + $7
    System::Call 'kernel32::lstrlenW(p r7) i .r2'
    IntOp $2 $2 + 1
    IntOp $2 $2 * 2
    System::Call 'kernel32::RtlMoveMemory(p r5, p r7, p r2)'
    !insertmacro WriteUserPath
  ${EndIf}
!macroend

!macro WriteUserPath
  System::Call 'kernel32::lstrlenW(p r4) i .r2'
  ${If} $2 <= 1
    DeleteRegValue HKCU "Environment" "Path"
  ${Else}
    ; The closing semicolon becomes the terminator.
    IntOp $2 $2 * 2
    IntPtrOp $7 $3 + $2
    System::Call '*$7(&i2 0)'
    System::Call 'advapi32::RegSetValueExW(p r0, w "Path", i 0, i r1, p r4, i r2)'
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend
