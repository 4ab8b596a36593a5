@echo off
rem Starts Swineherd. With arguments, it runs that command instead of the game.
setlocal
title Swineherd
set "game="
if "%~1"=="" set "game=play"

rem The Windows download has its own Python.
if exist "%~dp0python\python.exe" goto own
if not exist "%~dp0scripts\start.py" goto zipped

rem Without Python, "python" is a shortcut to the Store, which fails this check.
set "check=import sys; sys.exit(sys.version_info < (3, 8))"
set "python=py -3"
%python% -c "%check%" >nul 2>&1
if "%errorlevel%"=="0" goto source
set "python=python"
%python% -c "%check%" >nul 2>&1
if "%errorlevel%"=="0" goto source
echo Swineherd needs Python, and this computer has none that suits.
echo Install https://www.python.org/downloads/latest/python3.14/ and start again.
set "status=1"
goto done

:zipped
echo Swineherd cannot start from inside the zip file.
echo Right-click the zip file, choose Extract All, and start it from the new folder.
set "status=1"
goto done

:own
set SWINEHERD_COMMAND="%~f0"
"%~dp0python\python.exe" -I -m swineherd %game% %*
set "status=%errorlevel%"
goto done

:source
%python% "%~dp0scripts\start.py" %game% %*
set "status=%errorlevel%"

:done
rem After a double-click the window would vanish, and the message with it.
if not "%status%"=="0" if defined game pause
exit /b %status%
