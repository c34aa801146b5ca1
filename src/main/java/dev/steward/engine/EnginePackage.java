package dev.steward.engine;

import dev.steward.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The npm package in which chDB's makers publish its library for one platform.
 *
 * @param sha512 of the package's tarball, in Base64; where none is pinned, npm's check against its registry stands alone
 * @param size of the tarball, for the progress bar
 */
record EnginePackage(String name, @Nullable String sha512, long size) {
    static final String VERSION = "26.7.3-stable.1";

    private static final long LINUX_X64_SIZE = 177_817_999;
    private static final String LINUX_X64_SHA512 =
            "XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw==";

    /** Takes the system properties {@code os.name} and {@code os.arch}. */
    static EnginePackage forPlatform(String system, String processor) {
        String family = system.startsWith("Mac") ? "Mac" : system;
        return switch (family + " " + processor.replace("amd64", "x86_64")) {
            case "Linux x86_64" -> new EnginePackage("lib-linux-x64-gnu", LINUX_X64_SHA512, LINUX_X64_SIZE);
            case "Linux aarch64" -> new EnginePackage("lib-linux-arm64-gnu", null, 0);
            case "Mac aarch64" -> new EnginePackage("lib-darwin-arm64", null, 0);
            case "Mac x86_64" -> new EnginePackage("lib-darwin-x64", null, 0);
            default ->
                throw new Failure(
                        "The sandbox needs the embedded ClickHouse engine, which has no build for " + system + " on "
                                + processor + ".",
                        "Connect to a ClickHouse server instead; everything else works. On Windows, the sandbox runs under WSL.");
        };
    }

    String npmSpec() {
        return "@chdb/" + name + "@" + VERSION;
    }
}
