package dev.steward.keychain;

import dev.steward.failure.BadInput;
import dev.steward.profile.Keychain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Finds this system's keychain. It is called from this process, so no secret is ever passed as an argument to another program. */
public final class SystemKeychain {
    /** The service name under which the system lists Steward's secrets. */
    static final String SERVICE = "dev.steward";

    private SystemKeychain() {}

    public static Keychain of(Map<String, String> environment) {
        String choice = environment.getOrDefault("STEWARD_KEYCHAIN", "");
        if (choice.equals("off")) {
            throw Keychain.Shut.absent("STEWARD_KEYCHAIN turns it off");
        }
        if (!choice.isEmpty()) {
            throw new BadInput("STEWARD_KEYCHAIN can only be \"off\".", "Unset it to use the system's keychain.");
        }
        String system = System.getProperty("os.name");
        try {
            return system.startsWith("Windows")
                    ? WindowsCredentials.load()
                    : system.startsWith("Mac") ? MacKeychain.load() : new SecretService(busIn(environment));
        } catch (LinkageError e) {
            throw new Keychain.Shut(
                    "The system's keychain library cannot be loaded.",
                    "Type each secret when it is needed, or give it in an environment variable.",
                    String.valueOf(e.getMessage()));
        }
    }

    private static String busIn(Map<String, String> environment) {
        String address = environment.getOrDefault("DBUS_SESSION_BUS_ADDRESS", "");
        Path usual = Path.of(environment.getOrDefault("XDG_RUNTIME_DIR", ""), "bus");
        if (address.isEmpty() && !(usual.isAbsolute() && Files.exists(usual))) {
            throw Keychain.Shut.absent("Steward runs outside a desktop session");
        }
        return address.isEmpty() ? "unix:path=" + usual : address.replaceFirst(";.*", "");
    }
}
