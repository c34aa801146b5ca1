package dev.steward.ingest.access;

import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Note;
import dev.steward.profile.ConnectionSettings;
import dev.steward.text.Words;
import java.util.ArrayList;
import java.util.List;

/** What a CDC tool's form for a ClickHouse destination asks for. */
public record ToolForm(ConnectionSettings server, String user, String database, CdcTable.Mode mode) {

    /** One field of the form, with a hint about a common mistake. */
    public record Answer(String label, String value, String hint) {}

    public List<Answer> answers() {
        return List.of(
                new Answer("Hostname", server.host(), "Without https:// and without the port"),
                new Answer(
                        "Port",
                        String.valueOf(server.port()),
                        server.secure() ? "HTTPS, not the native port 9440" : "HTTP; with TLS it is usually 8443"),
                new Answer("Username", user, "Case-sensitive"),
                new Answer("Database", database, "Case-sensitive"),
                new Answer("SSL", server.secure() ? "On" : "Off", "ClickHouse Cloud requires it"),
                new Answer(
                        "Mode",
                        Words.capitalized(mode.word()),
                        mode == CdcTable.Mode.UPSERT ? "Keeps each key's newest row" : "Keeps every change as a row"));
    }

    public List<Note> reminders() {
        var notes = new ArrayList<>(
                List.of(
                        Note.info(
                                "Add the tool's addresses to the server's IP access list or firewall. ClickHouse Cloud rejects other addresses during the TLS handshake, with no error message.")));
        if (server.ssh() != null) {
            notes.add(Note.warning(
                    "This is the address behind your SSH tunnel. The CDC tool needs its own route to the server."));
        } else if (server.host().matches("localhost|127(\\.\\d+){3}|::1")) {
            notes.add(
                    Note.warning(
                            "This address works only on this machine. Give the CDC tool an address at which it can reach the server."));
        } else if (!server.secure()) {
            notes.add(Note.warning("Without TLS, the password and the rows are sent unencrypted."));
        }
        return notes;
    }
}
