package dev.steward.workbench;

import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;

/** Where the user wants to connect. */
public sealed interface Destination {
    Destination SANDBOX = new TheSandbox();

    record TheSandbox() implements Destination {}

    record Remote(ConnectionSettings settings, StateTables tables) implements Destination {}
}
