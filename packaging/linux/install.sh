#!/bin/sh
# Copies this bundle into your home folder, and adds it to the menu with its project file type.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
app=$data/curator-app
icons=$data/icons/hicolor/scalable/apps

mkdir -p "$data/applications" "$data/mime/packages" "$icons" "$HOME/.local/bin"
if [ "$here" != "$app" ]; then
  rm -rf "$app"
  cp -R "$here" "$app"
fi
cp "$app/curator.svg" "$icons/"
cp "$app/curator-mime.xml" "$data/mime/packages/curator.xml"
ln -sf "$app/curator" "$HOME/.local/bin/curator"
{
  grep -v '^Exec=' "$app/curator.desktop"
  printf 'Exec="%s/curator" open %%f\n' "$app"
} >"$data/applications/curator.desktop"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "Curator is in your applications menu."
