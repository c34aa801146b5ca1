package dev.steward.archive.crypto;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** libsodium's own secretbox, which is several times as fast as one in Java. Each function returns 0 on success. */
interface Sodium extends Library {
    int sodium_init();

    int crypto_secretbox_easy(ByteBuffer sealed, byte[] plain, long length, byte[] nonce, byte[] key);

    int crypto_secretbox_open_easy(byte[] plain, ByteBuffer sealed, long length, byte[] nonce, byte[] key);

    /** Empty where there is no build for the platform, or the system does not let it be loaded. */
    static Optional<Sodium> load() {
        Map<String, String> builds = Map.of(
                "linux-x86-64", "/linux64/libsodium.so",
                "linux-aarch64", "/arm64/libsodium.so",
                "darwin-x86-64", "/mac/libsodium.dylib",
                "darwin-aarch64", "/mac_arm/libsodium.dylib",
                "win32-x86-64", "/windows64/libsodium.dll");
        try {
            String build = builds.get(Platform.RESOURCE_PREFIX);
            if (build == null || Sodium.class.getResource(build) == null) {
                return Optional.empty();
            }
            File file = Native.extractFromResourcePath(build, Sodium.class.getClassLoader());
            try {
                return Optional.of(Native.load(file.getPath(), Sodium.class))
                        .filter(sodium -> sodium.sodium_init() >= 0);
            } finally {
                // A process that is killed would leave the copy behind. Windows keeps it until the exit.
                FileUtils.deleteQuietly(file);
            }
        } catch (IOException | LinkageError unusable) {
            return Optional.empty();
        }
    }
}
