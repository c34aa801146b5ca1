package dev.steward.protect.schedule.system;

import dev.steward.desktop.Programs;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;

/** A timer and a service of the user's own systemd. */
record SystemdTimer(StartScript script, Path units, Programs programs) implements SystemScheduler {

    @Override
    public String name() {
        return "systemd";
    }

    @Override
    public boolean isPresent() {
        return programs.has("systemctl")
                && programs.run("systemctl", "--user", "show", "--property=Version")
                        .isOk();
    }

    @Override
    public boolean isInstalled() {
        return programs.run("systemctl", "--user", "is-enabled", timer()).isOk();
    }

    @Override
    public boolean reachesKeychain() {
        return true;
    }

    @Override
    public String limit() {
        return "systemd starts runs while you are logged in. With \"loginctl enable-linger\" it also starts them after you log out, but the keychain is then locked.";
    }

    @Override
    public String entry() {
        return "# " + units.resolve(timer()) + "\n" + timerUnit() + "\n# " + units.resolve(service()) + "\n"
                + serviceUnit();
    }

    @Override
    public void install() {
        LocalFiles.write(units.resolve(service()), Content.of(serviceUnit()));
        LocalFiles.write(units.resolve(timer()), Content.of(timerUnit()));
        reload();
        programs.run("systemctl", "--user", "enable", "--now", timer()).require("start the timer");
    }

    /** A run that is under way goes on to its end. */
    @Override
    public void uninstall() {
        programs.run("systemctl", "--user", "disable", "--now", timer()).require("stop the timer");
        LocalFiles.deleteTree(units.resolve(timer()));
        LocalFiles.deleteTree(units.resolve(service()));
        reload();
    }

    private void reload() {
        programs.run("systemctl", "--user", "daemon-reload").require("have systemd read its units");
    }

    private String timer() {
        return script.entryName() + ".timer";
    }

    private String service() {
        return script.entryName() + ".service";
    }

    private static String timerUnit() {
        return """
                [Unit]
                Description=Look for Steward's schedules that are due

                [Timer]
                OnCalendar=*:0/%s
                AccuracySec=10s

                [Install]
                WantedBy=timers.target
                """.formatted(EVERY_MINUTES);
    }

    private String serviceUnit() {
        String file = script.file()
                .toString()
                .replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("%", "%%")
                .replace("$", "$$");
        return """
                [Unit]
                Description=Run Steward's schedules that are due

                [Service]
                Type=oneshot
                ExecStart=/bin/sh "%s" %s
                """.formatted(file, String.join(" ", ARGUMENTS));
    }
}
