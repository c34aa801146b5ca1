package dev.steward.protect.schedule.system;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.steward.desktop.Programs;
import dev.steward.storage.LocalFiles;
import java.nio.file.Path;

/** A task of the Task Scheduler, on Windows. */
record TaskScheduler(StartScript script, Programs programs) implements SystemScheduler {

    @Override
    public String name() {
        return "Task Scheduler";
    }

    @Override
    public boolean isPresent() {
        return programs.has("schtasks");
    }

    @Override
    public boolean isInstalled() {
        return programs.run("schtasks", "/Query", "/TN", script.entryName()).isOk();
    }

    @Override
    public boolean reachesKeychain() {
        return true;
    }

    @Override
    public String limit() {
        return "The Task Scheduler starts runs only while you are logged in.";
    }

    /** By default a task would not run on battery, and would open a console window each time. */
    @Override
    public String entry() {
        return """
                <?xml version="1.0" encoding="UTF-16"?>
                <Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
                  <Triggers>
                    <TimeTrigger>
                      <Repetition><Interval>PT%sM</Interval></Repetition>
                      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
                    </TimeTrigger>
                  </Triggers>
                  <Settings>
                    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
                    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
                    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
                    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
                  </Settings>
                  <Actions>
                    <Exec>
                      <Command>conhost.exe</Command>
                      <Arguments>--headless cmd.exe /d /c call "%s" %s</Arguments>
                    </Exec>
                  </Actions>
                </Task>
                """.formatted(EVERY_MINUTES, StartScript.forXml(script.file().toString()), String.join(" ", ARGUMENTS));
    }

    @Override
    public void install() {
        Path file = script.folder().resolve("task.xml");
        LocalFiles.write(file, out -> out.write(("\uFEFF" + entry()).getBytes(UTF_16LE)));
        try {
            programs.run("schtasks", "/Create", "/F", "/TN", script.entryName(), "/XML", file.toString())
                    .require("create the task");
        } finally {
            LocalFiles.deleteTree(file);
        }
    }

    @Override
    public void uninstall() {
        programs.run("schtasks", "/Delete", "/F", "/TN", script.entryName()).require("delete the task");
    }
}
