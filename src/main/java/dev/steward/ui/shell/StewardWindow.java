package dev.steward.ui.shell;

import dev.steward.clickhouse.Server;
import dev.steward.workbench.Destination;
import dev.steward.workbench.Workbench;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class StewardWindow {
    private StewardWindow() {}

    public static void quit() {}

    public static void open(Workbench w, @Nullable Destination d, Server.Access a, Map<String, String> e) {}
}
