; UNTESTED: this Inno Setup recipe has not been run yet.
; After build.py: iscc /DVersion=0.1.0 packaging\windows\curator.iss

[Setup]
AppId=Curator
AppName=Curator
AppVersion={#Version}
DefaultDirName={autopf}\Curator
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ChangesAssociations=yes
ArchitecturesInstallIn64BitMode=x64compatible
SourceDir=..\..
LicenseFile=LICENSE
SetupIconFile=build\prepared\curator.ico
OutputDir=dist
OutputBaseFilename=Curator-setup

[Files]
Source: "dist\curator\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Curator"; Filename: "{app}\curator-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.curator"; ValueType: string; ValueData: "Curator.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Curator.Project"; ValueType: string; ValueData: "Curator project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Curator.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\curator-window.exe,0"
Root: HKA; Subkey: "Software\Classes\Curator.Project\shell\open\command"; ValueType: string; ValueData: """{app}\curator-window.exe"" open ""%1"""

[Run]
Filename: "{app}\curator-window.exe"; Description: "Open Curator"; Flags: postinstall nowait skipifsilent
