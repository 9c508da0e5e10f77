"""Switches that override the settings of the host, in a panel that drops from its button."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QFrame, QSpinBox, QWidget

from toolsift.ranking.overrides import Tunable, tunables_of
from toolsift.text.wording import number
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.controls import button, label, set_role, tooltip
from toolsift.ui.widgets.layouts import column, row

Control = QCheckBox | QSpinBox | QDoubleSpinBox


class WhatIfPanel(QFrame):
    def __init__(self, context: WindowContext, save: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self._context = context
        self.controls: dict[str, Control] = {}
        self._settings = tunables_of(context.project.hosts.chosen)
        self._own_values = {setting.path: label(role="muted") for setting in self._settings}
        form = QFormLayout(verticalSpacing=5)
        for setting in self._settings:
            control = self.controls[setting.path] = self._control(setting)
            control.setToolTip(tooltip(setting.help))
            control.setAccessibleName(setting.label)
            own = self._own_values[setting.path]
            own.setText(f"host: {_shown(setting.value)}")
            if isinstance(control, QCheckBox):
                form.addRow(row(control, None, own))
            else:
                form.addRow(setting.label, row(control, None, own))
        self._reset = button("Reset to the Host", context.project.reset_overrides)
        self.save = button("Save as Profile…", self.close)
        self.save.clicked.connect(save)
        note = label("With any of these changed, the ranking is no longer what the host does.", "muted", wrap=True)
        self.setLayout(
            column(
                label("What if the host were different?", "title"), note, form, row(self._reset, self.save), margin=12
            )
        )
        context.session.host_changed.connect(self._refresh)
        self._refresh()

    def _control(self, setting: Tunable) -> Control:
        if isinstance(setting.value, bool):
            switch = QCheckBox(setting.label)
            switch.toggled.connect(self._override)
            return switch
        box: QSpinBox | QDoubleSpinBox
        box = QSpinBox() if isinstance(setting.value, int) else QDoubleSpinBox(decimals=2, singleStep=setting.step)
        box.setRange(int(setting.lowest), int(max(setting.highest, setting.value)))
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 11))
        box.valueChanged.connect(self._override)
        return box

    def _override(self, value: float | bool) -> None:
        path = next(path for path, control in self.controls.items() if control is self.sender())
        self._context.project.override(path, value)

    def _refresh(self) -> None:
        overrides = self._context.project.hosts.overrides
        self._reset.setEnabled(bool(overrides))
        for setting in self._settings:
            control, value = self.controls[setting.path], overrides.get(setting.path, setting.value)
            set_role(self._own_values[setting.path], "warning" if setting.path in overrides else "muted")
            with QSignalBlocker(control):
                if isinstance(control, QCheckBox):
                    control.setChecked(bool(value))
                elif control.value() != value:
                    control.setProperty("value", value)


def _shown(value: float | bool) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else number(value)
