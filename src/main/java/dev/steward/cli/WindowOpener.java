package dev.steward.cli;

import dev.steward.clickhouse.Server;
import dev.steward.workbench.Destination;
import org.jspecify.annotations.Nullable;

/** Opens the window and returns when it has been closed. */
@FunctionalInterface
public interface WindowOpener {
    /** With no destination, the window asks for one. */
    void open(@Nullable Destination destination, Server.Access access);
}
