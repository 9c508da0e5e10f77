"""The menus, as records: a file for each."""
