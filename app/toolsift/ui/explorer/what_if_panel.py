"""Switches that override the settings of the host, in a panel that drops from its button."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QFrame, QLabel, QSpinBox, QWidget

from toolsift.ranking.overrides import Tunable, tunables_of
from toolsift.text.wording import number
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.controls import button, label, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import column, row

Control = QCheckBox | QSpinBox | QDoubleSpinBox


class WhatIfPanel(QFrame):
    """A pop-up with a control for each setting of the host that can be overridden, beside the host's own value."""

    def __init__(self, context: WindowContext, save: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self._context = context
        self._settings = tunables_of(context.project.hosts.viewed.profile)
        # Both by the setting's path.
        self.controls: dict[str, Control] = {}
        self._host_values: dict[str, QLabel] = {}
        form = QFormLayout(verticalSpacing=5)
        for setting in self._settings:
            self._add_row(form, setting)

        self._reset = button("Reset to the Host", self._reset_overrides)
        self.save = button("Save as Profile…", self.close)
        self.save.clicked.connect(save)
        title = label("What if the host were different?", "title")
        note = label("With any of these changed, the ranking is no longer what the host does.", "muted", wrap=True)
        self.setLayout(column(title, note, form, row(self._reset, self.save), margin=12))
        context.session.host_changed.connect(self._refresh)
        self._refresh()

    def _add_row(self, form: QFormLayout, setting: Tunable) -> None:
        control = self._control(setting)
        control.setToolTip(tooltip_markup(setting.help))
        control.setAccessibleName(setting.label)
        host_value = label(f"host: {_value_text(setting.value)}", "muted")
        self.controls[setting.path] = control
        self._host_values[setting.path] = host_value
        if isinstance(control, QCheckBox):
            form.addRow(row(control, None, host_value))
        else:
            form.addRow(setting.label, row(control, None, host_value))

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

    def _reset_overrides(self) -> None:
        self._context.project.reset_overrides()

    def _refresh(self) -> None:
        overrides = self._context.project.hosts.overrides
        self._reset.setEnabled(bool(overrides))
        for setting in self._settings:
            control = self.controls[setting.path]
            value = overrides.get(setting.path, setting.value)
            set_role(self._host_values[setting.path], "warning" if setting.path in overrides else "muted")
            with QSignalBlocker(control):
                if isinstance(control, QCheckBox):
                    control.setChecked(bool(value))
                elif control.value() != value:
                    control.setProperty("value", value)


def _value_text(value: float | bool) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return number(value)
