package dev.steward.protect.schedule.system;

import static java.util.stream.Collectors.joining;

import dev.steward.desktop.Programs;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** An agent of launchd, on macOS. */
record LaunchAgent(StartScript script, Path agents, Programs programs) implements SystemScheduler {

    @Override
    public String name() {
        return "launchd";
    }

    @Override
    public boolean isPresent() {
        return programs.has("launchctl");
    }

    @Override
    public boolean isInstalled() {
        return Files.exists(file()) && isLoaded();
    }

    @Override
    public boolean reachesKeychain() {
        return true;
    }

    @Override
    public String limit() {
        return "launchd starts runs only while you are logged in.";
    }

    @Override
    public String entry() {
        String arguments = Stream.concat(Stream.of("/bin/sh", script.file().toString()), ARGUMENTS.stream())
                .map(word -> "<string>" + StartScript.forXml(word) + "</string>")
                .collect(joining());
        return """
                <?xml version="1.0" encoding="UTF-8"?>
                <plist version="1.0">
                <dict>
                  <key>Label</key><string>%s</string>
                  <key>ProgramArguments</key><array>%s</array>
                  <key>StartInterval</key><integer>%s</integer>
                  <key>RunAtLoad</key><true/>
                </dict>
                </plist>
                """.formatted(label(), arguments, 60 * EVERY_MINUTES);
    }

    /** A loaded agent is left alone, because unloading would end its run. Its entry never changes. */
    @Override
    public void install() {
        LocalFiles.write(file(), Content.of(entry()));
        if (!isLoaded()) {
            programs.run("launchctl", "bootstrap", domain(), file().toString()).require("load the agent");
        }
    }

    @Override
    public void uninstall() {
        programs.run("launchctl", "bootout", domain() + "/" + label()).require("unload the agent");
        LocalFiles.deleteTree(file());
    }

    private boolean isLoaded() {
        return programs.run("launchctl", "print", domain() + "/" + label()).isOk();
    }

    private String domain() {
        return "gui/"
                + programs.run("id", "-u").require("find your user ID").out().strip();
    }

    private String label() {
        return "dev." + script.entryName();
    }

    private Path file() {
        return agents.resolve(label() + ".plist");
    }
}
