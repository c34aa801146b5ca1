package dev.steward.workbench;

import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;

/** Where the user wants to connect. */
public sealed interface Destination {
    Destination SANDBOX = new TheSandbox();

    record TheSandbox() implements Destination {}

    /** The name is that of its profile, and empty if it has none. On production, replacing needs the table's name typed. */
    record Remote(ConnectionSettings settings, StateTables tables, String name, boolean production)
            implements Destination {
        public Remote(ConnectionSettings settings, StateTables tables) {
            this(settings, tables, "", false);
        }

        public Remote with(ConnectionSettings otherSettings, StateTables otherTables) {
            return new Remote(otherSettings, otherTables, name, production);
        }
    }
}
