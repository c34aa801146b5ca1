@echo off
rem The steward command of a Windows package.
"%~dp0..\..\runtime\bin\java.exe" -XX:+IgnoreUnrecognizedVMOptions -Xlog:disable ^
  -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000 -XX:Tier4CompileThreshold=300000 ^
  -XX:Tier4BackEdgeThreshold=400000 -XX:+UnlockDiagnosticVMOptions -XX:-C1ProfileCalls -XX:-C1ProfileVirtualCalls ^
  -XX:-C1ProfileInlinedCalls -XX:-C1ProfileCheckcasts -XX:-C1ProfileBranches -XX:CompileCommand=quiet ^
  "-XX:CompileCommand=CompileThresholdScaling,sun.security.provider.SHA2::implCompress,0.005" -Dpicocli.disable.closures=true ^
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow %JAVA_OPTS% -jar "%~dp0..\steward.jar" %*
