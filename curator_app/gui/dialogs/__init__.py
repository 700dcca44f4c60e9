"""The dialogs of the menus, a folder for each job."""
