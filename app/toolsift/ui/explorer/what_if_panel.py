"""Controls that override the settings of the host, in a panel that drops from its button."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFrame, QGridLayout, QLabel, QScrollArea, QSpinBox, QWidget

from toolsift.ranking.overrides import Tunable, tunable_groups, tunables_of, value_text
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.controls import button, label, named, set_role
from toolsift.ui.widgets.layouts import column, panel, row

Control = QCheckBox | QSpinBox | QDoubleSpinBox
_MARGIN = 14
_GROUP_GAP = 6


class WhatIfPanel(QFrame):
    """A pop-up with a control for each setting of the host that can be overridden, beside the host's own value."""

    def __init__(self, context: WindowContext, save: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self._context = context
        host = context.project.hosts.viewed
        self._settings = tunables_of(host.profile)
        # Both by the setting's path.
        self.controls: dict[str, Control] = {}
        self._host_values: dict[str, QLabel] = {}
        self._form = panel(self._grid(tunable_groups(host.profile)))
        self._scroller = named(QScrollArea(widgetResizable=True), "Settings")
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(self._form)

        self._reset = button("Reset to the Host", self._reset_overrides, icon="discard")
        self.save = button("Save as Profile…", self.close, "Keep these settings as a host of your own", icon="save")
        self.save.clicked.connect(save)
        title = label("What if the host ranked differently?", "title")
        note = label("Until you reset them, your changes apply wherever this host ranks.", "muted")
        buttons = row(self._reset, self.save, None)
        self.setLayout(column(column(title, note, gap=2), (self._scroller, 1), buttons, gap=10, margin=_MARGIN))
        context.session.host_changed.connect(self._refresh)
        self._refresh()
        self.controls["top"].setFocus()

    def sizeHint(self) -> QSize:
        """Large enough for every setting, unless that would reach below the window."""
        around = super().sizeHint().height() - self._scroller.sizeHint().height()
        form = self._form.sizeHint()
        width = form.width() + self._scroller.verticalScrollBar().sizeHint().width() + 2 * _MARGIN
        room = self._context.window.height() - 6 * _MARGIN
        return QSize(max(width, super().sizeHint().width()), min(around + form.height(), room))

    def adjustSize(self) -> None:
        # Qt's own stops at two thirds of the screen.
        self.resize(self.sizeHint())

    def _grid(self, groups: dict[str, list[Tunable]]) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, _GROUP_GAP, 0)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label("What if", "heading"), 0, 1)
        grid.addWidget(label("Host", "heading"), 0, 2)
        at = 0
        for heading, settings in groups.items():
            title = label(heading, "heading")
            title.setContentsMargins(0, _GROUP_GAP if at else 0, 0, 0)
            grid.addWidget(title, at, 0)
            for setting in settings:
                at += 1
                self._add_row(grid, at, setting)
            at += 1
        grid.setRowStretch(at, 1)
        return grid

    def _add_row(self, grid: QGridLayout, at: int, setting: Tunable) -> None:
        control = self.controls[setting.path] = named(self._control(setting), setting.label)
        host_value = self._host_values[setting.path] = label(value_text(setting.value), "muted")
        words = column(label(setting.label), gap=0)
        if setting.help:
            words.addWidget(label(setting.help, "muted"))
        grid.setRowMinimumHeight(at, self.fontMetrics().height() + 12)
        grid.addLayout(words, at, 0)
        grid.addWidget(control, at, 1)
        grid.addWidget(host_value, at, 2)

    def _control(self, setting: Tunable) -> Control:
        if isinstance(setting.value, bool):
            switch = QCheckBox()
            switch.toggled.connect(self._override)
            return switch
        box: QSpinBox | QDoubleSpinBox
        box = QSpinBox() if isinstance(setting.value, int) else QDoubleSpinBox(decimals=2, singleStep=setting.step)
        box.setRange(int(setting.lowest), int(max(setting.highest, setting.value)))
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 10))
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
