@echo off
rem The steward command of a Windows package.
"%~dp0..\..\runtime\bin\java.exe" -XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 -Xlog:disable ^
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow %JAVA_OPTS% -jar "%~dp0..\steward.jar" %*
