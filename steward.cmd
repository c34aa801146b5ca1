@echo off
rem Runs Steward from a checkout on Windows, building it first if the sources have changed.
setlocal
set "STEWARD_ROOT=%~dp0"
set "BUILD=%~dp0target\launcher"
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"

"%JAVA%" -version >nul 2>&1 || (
  echo Error: Java was not found. Install a JDK, version 17 or newer, or set JAVA_HOME. 1>&2
  exit /b 1
)

if not exist "%BUILD%\built" goto build
powershell -NoProfile -Command "Set-Location -LiteralPath $env:STEWARD_ROOT; $built = (Get-Item target\launcher\built).LastWriteTime; if (Get-ChildItem pom.xml, src\main, icons -Recurse | Where-Object LastWriteTime -gt $built) { exit 1 }"
if not errorlevel 1 goto run

:build
echo Building Steward (the first time, this downloads its libraries)... 1>&2
if exist "%BUILD%" rmdir /s /q "%BUILD%"
pushd "%STEWARD_ROOT%"
call mvnw.cmd --batch-mode --quiet -Dlauncher package 1>&2
set "OUTCOME=%ERRORLEVEL%"
popd
if not "%OUTCOME%" == "0" (
  echo Error: The build failed. It needs a JDK, version 17 or newer, and the first time a network. 1>&2
  exit /b 1
)
type nul >"%BUILD%\built"

:run
"%JAVA%" -XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 -Xlog:disable ^
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow %JAVA_OPTS% -jar "%BUILD%\steward.jar" %*
