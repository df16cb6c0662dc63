@echo off
rem PowerShell runs this for ./run. Python from python.org brings py; others bring only python.
setlocal
set launcher=python
py -3 -c "" >nul 2>&1 && set launcher=py -3
%launcher% "%~dp0run.py" %*
exit /b %errorlevel%
