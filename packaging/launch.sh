# shellcheck shell=bash
# How Java is started, from a checkout and from a package alike. Each function takes the java command and the jar's folder.

# Short pauses keep the window smooth beside 100,000 rows. Newer JDKs warn about JavaFX's and JNA's native calls unless
# told, and JDK 17 must be told to overlook that. The JVM's own warnings would go to standard output.
java_options=(-XX:+IgnoreUnrecognizedVMOptions -XX:+UseG1GC -XX:MaxGCPauseMillis=25 -XX:MetaspaceSize=128m
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Xlog:disable)

# The optimising compiler makes encryption and digests several times faster, and does little for the rest. So it takes only code that
# has run very often, and the profiling that would slow all other code down is off. bin/steward.cmd has the same options.
java_options+=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000 -XX:Tier4CompileThreshold=300000
  -XX:Tier4BackEdgeThreshold=400000
  -XX:+UnlockDiagnosticVMOptions -XX:-C1Profile{Calls,VirtualCalls,InlinedCalls,Checkcasts,Branches})

# SHA-256 uses the processor's own instructions only once that compiler has taken implCompress, so it takes that method early.
# Picocli would open every library in search of Groovy.
java_options+=(-XX:CompileCommand=quiet "-XX:CompileCommand=CompileThresholdScaling,sun.security.provider.SHA2::implCompress,0.005"
  -Dpicocli.disable.closures=true)

# Only for speed: a JDK that cannot make the archive, or use it, goes without. It holds for this one path.
archive_classes() {
  local draft=$2/classes.$$
  # Java cannot archive a lambda for picocli, whose class files are too old. It may crash if such a lambda is listed twice.
  if "$1" "${java_options[@]}" -XX:DumpLoadedClassList="$draft.loaded" -cp "$2/steward.jar" \
    dev.steward.app.TrainingMain "$2/steward.jar" </dev/null >"$draft.lambdas" 2>/dev/null &&
    awk '!seen[$0]++ && $4 !~ /\)Lpicocli/' "$draft.loaded" "$draft.lambdas" >"$draft.list" &&
    "$1" "${java_options[@]}" -Xshare:dump -XX:SharedClassListFile="$draft.list" -XX:SharedArchiveFile="$draft.jsa" \
      -cp "$2/steward.jar" >/dev/null 2>&1 && [[ -f $draft.jsa ]]; then
    mv -f "$draft.jsa" "$2/classes.jsa"
  fi
  rm -f "$draft".*
  printf '%s' "$2" >"$2/classes.path"
}

launch() {
  local java=$1 folder=$2 user_options
  shift 2

  # Under cron the locale is often ASCII, in which Java would garble names given as arguments.
  if [[ $OSTYPE == linux* && $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
    export LC_ALL=C.UTF-8
  fi

  read -ra user_options <<<"${JAVA_OPTS:-}"
  exec "$java" "${java_options[@]}" -XX:SharedArchiveFile="$folder/classes.jsa" \
    ${user_options[@]+"${user_options[@]}"} -jar "$folder/steward.jar" "$@"
}
