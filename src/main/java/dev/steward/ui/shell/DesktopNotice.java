package dev.steward.ui.shell;

import dev.steward.ui.jobs.JobItem;
import dev.steward.ui.model.Messages;
import java.io.IOException;
import java.util.List;

/** A notification of the desktop's own, for a user who has turned to another window. */
final class DesktopNotice {
    private DesktopNotice() {}

    /** Shows only the job's title and outcome, because a lock screen may display the notification. */
    static void show(JobItem ended) {
        String heading = ended.statusProperty().get() == JobItem.Status.DONE
                ? Messages.of("desktopNotice.stewardDone")
                : Messages.of("desktopNotice.stewardFailed");
        List<String> command = System.getProperty("os.name").startsWith("Mac")
                ? List.of(
                        "osascript",
                        "-e",
                        "on run argv",
                        "-e",
                        "display notification (item 2 of argv) with title (item 1 of argv)",
                        "-e",
                        "end run",
                        heading,
                        ended.title())
                : List.of("notify-send", "--app-name=Steward", "--icon=steward", "--", heading, ended.title());
        try {
            new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException absent) {
            // This desktop has no such program. The job bar still shows the outcome.
        }
    }
}
