@echo off
rem PowerShell runs this for ./run. Python from python.org brings py; others bring only python.
setlocal
set launcher=py -3
%launcher% -c "" >nul 2>&1
if errorlevel 1 set launcher=python
%launcher% "%~dp0run.py" %*
exit /b %errorlevel%
