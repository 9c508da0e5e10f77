<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-toolsift">
    <comment>Toolsift project</comment>
    <icon name="toolsift"/>
    <glob pattern="*.toolsift"/>
  </mime-type>
</mime-info>
