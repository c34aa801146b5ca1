package dev.steward.protect.schedule.system;

import dev.steward.desktop.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A scheduler of the operating system, in which Steward has one entry. That entry starts the {@link StartScript} every few minutes. */
public interface SystemScheduler {
    int EVERY_MINUTES = 5;

    /** What the entry passes to the script. */
    List<String> ARGUMENTS = List.of("schedule", "run", "--due");

    /** As the user knows it, such as "cron". */
    String name();

    /** Whether this machine has it, and this user can use it. */
    boolean isPresent();

    boolean isInstalled();

    /** Whether its jobs run inside the user's login session, where the keychain is. */
    boolean reachesKeychain();

    /** When it starts no runs, as a sentence. */
    String limit();

    /** The text that {@link #install} writes. */
    String entry();

    /** Replaces Steward's entry if there is one, and leaves everything else as it is. */
    void install();

    void uninstall();

    /** The schedulers of an operating system, the most fitting first. */
    static List<SystemScheduler> on(String system, StartScript script, Map<String, String> environment) {
        var programs = new Programs(environment);
        Path user = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        if (system.startsWith("Windows")) {
            return List.of(new TaskScheduler(script, programs));
        }
        var cron = new Crontab(script, programs);
        if (system.startsWith("Mac")) {
            return List.of(new LaunchAgent(script, user.resolve("Library/LaunchAgents"), programs), cron);
        }
        String config = environment.getOrDefault("XDG_CONFIG_HOME", "");
        var systemd = new SystemdTimer(
                script,
                (config.isEmpty() ? user.resolve(".config") : Path.of(config)).resolve("systemd/user"),
                programs);
        // On a server, a user's timers stop at logout. On a desktop, they can reach the keychain.
        return environment.containsKey("XDG_CURRENT_DESKTOP") ? List.of(systemd, cron) : List.of(cron, systemd);
    }
}
