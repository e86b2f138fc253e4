; The Windows installer, for Inno Setup 6.3 or later. packaging/build.py runs it.
; It installs for one user, and so needs no administrator.

[Setup]
AppId=RareVec
AppName=RareVec
AppVersion={#Version}
DefaultDirName={autopf}\RareVec
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
LicenseFile=..\dist\RareVec\LICENSE.txt
SetupIconFile=..\resources\rarevec_resources\icon.ico
UninstallDisplayIcon={app}\rarevec-gui.exe
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries must not be mixed with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\dist\RareVec\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\RareVec"; Filename: "{app}\rarevec-gui.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.rarevec"; ValueType: string; ValueData: "RareVec.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\RareVec.Project"; ValueType: string; ValueData: "RareVec project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\RareVec.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\rarevec-gui.exe,0"
Root: HKA; Subkey: "Software\Classes\RareVec.Project\shell\open\command"; ValueType: string; ValueData: """{app}\rarevec-gui.exe"" ""%1"""

[Run]
Filename: "{app}\rarevec-gui.exe"; Parameters: "--compile"; StatusMsg: "Preparing RareVec for this computer..."
Filename: "{app}\rarevec-gui.exe"; Description: "Start RareVec"; Flags: nowait postinstall skipifsilent
