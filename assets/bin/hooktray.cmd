@echo off
rem The command line of a packaged Hooktray. Add this folder to PATH. It needs no Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Hooktray.exe" "%~dp0..\app.asar.unpacked\out\node\cli.cjs" %*
