# shellcheck shell=bash
# How Java is started, from a checkout and from a package alike. Each function takes the java command and the jar's folder.

# Short pauses keep the window smooth beside 100,000 rows. Newer JDKs warn about JavaFX's and JNA's native calls unless
# told, and JDK 17 must be told to overlook that. The JVM's own warnings would go to standard output.
java_options=(-XX:+IgnoreUnrecognizedVMOptions -XX:+UseG1GC -XX:MaxGCPauseMillis=25 -XX:MetaspaceSize=128m
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable)

# Only for speed: a JDK that cannot make the archive, or use it, goes without. It holds for this one path.
archive_classes() {
  local draft=$2/classes.$$.jsa
  # Interpreted, because on JDK 17 a method that is waiting for the compiler when it is archived is never compiled.
  if "$1" "${java_options[@]}" -Xint -XX:ArchiveClassesAtExit="$draft" -cp "$2/steward.jar" \
    dev.steward.app.TrainingMain "$2/steward.jar" </dev/null >/dev/null 2>&1 && [[ -f $draft ]]; then
    mv -f "$draft" "$2/classes.jsa"
  fi
  rm -f "$draft"
  printf '%s' "$2" >"$2/classes.path"
}

launch() {
  local java=$1 folder=$2 user_options
  shift 2

  # Under cron the locale is often ASCII, in which Java would garble names given as arguments.
  if [[ $OSTYPE == linux* && $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
    export LC_ALL=C.UTF-8
  fi

  # The optimising compiler pays for itself only where many bytes are encrypted or digested. Whether a command has many is not
  # known yet. So that a short one loses little, code is compiled late, and without the profiling that slows it down until then.
  if [[ " $* " != *" --schema-only "* && " $* " =~ \ (restore|verify|rehearse|prune|run|rows|--rows.*|--incremental)\  ]]; then
    java_options+=(-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=5000
      -XX:Tier3BackEdgeThreshold=10000 -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000
      -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=400000
      -XX:+UnlockDiagnosticVMOptions -XX:-C1Profile{Calls,VirtualCalls,InlinedCalls,Checkcasts,Branches})
  else
    java_options+=(-XX:TieredStopAtLevel=1)
  fi

  read -ra user_options <<<"${JAVA_OPTS:-}"
  exec "$java" "${java_options[@]}" -XX:SharedArchiveFile="$folder/classes.jsa" \
    ${user_options[@]+"${user_options[@]}"} -jar "$folder/steward.jar" "$@"
}
