package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Addresses;
import dev.steward.sql.Quote;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TokenSequence;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Decides whether a statement is saved with its credentials. Statements are first read masked, so the server itself shows which hold secrets. Only those are read again unmasked.
 */
final class Credentials {
    private static final String SHOWS_SECRETS = "format_display_secrets_in_show_and_select";

    private final Session revealing;
    private final boolean keepsSecrets;
    private final List<String> withheld = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private final List<String> inClear = new ArrayList<>();

    Credentials(Session session, boolean keepsSecrets) {
        if (!keepsSecrets
                && !session.cannotHave(Map.of(SHOWS_SECRETS, "0")).isEmpty()
                && !session.lacksGrant(Sql.of("displaySecretsInShowAndSelect ON *.*"))) {
            throw new Refusal(
                    "This user cannot switch off the setting " + SHOWS_SECRETS
                            + ", so an unencrypted backup would hold the passwords and keys in CREATE statements.",
                    Remedy.of(
                            "Back up with an encryption key, or allow unencrypted credentials.",
                            Action.GIVE_KEY,
                            Action.PLAIN_SECRETS));
        }
        this.revealing = session.preferring(Map.of(SHOWS_SECRETS, "1"));
        this.keepsSecrets = keepsSecrets;
    }

    /** The definitions to write. {@code again} reads some of them again, through a session that shows secrets. */
    Map<ObjectId, Definition> resolve(
            Map<ObjectId, Definition> read, BiFunction<Session, List<ObjectId>, Map<ObjectId, Definition>> again) {
        var masked = new HashMap<>(read);
        masked.replaceAll((id, definition) ->
                id.group() == ObjectId.Group.NAMED_COLLECTION ? withHiddenValues(definition) : definition);
        List<ObjectId> withSecrets = masked.keySet().stream()
                .filter(id -> requireNonNull(masked.get(id)).hasMaskedSecret())
                .sorted()
                .toList();
        Map<ObjectId, Definition> shown = withSecrets.isEmpty() ? Map.of() : again.apply(revealing, withSecrets);
        var resolved = new HashMap<>(masked);
        for (ObjectId id : withSecrets) {
            Definition whole = shown.get(id);
            if (whole == null || whole.hasMaskedSecret()) {
                withheld.add(id.toString());
            } else if (keepsSecrets) {
                resolved.put(id, whole);
                inClear.add(id.toString());
            } else {
                leftOut.add(id.toString());
            }
        }
        if (!keepsSecrets) {
            resolved.replaceAll((id, definition) -> {
                Definition safer = definition.body().indexOf('\'') < 0
                        ? definition
                        : definition.withBody(Addresses.withoutCredentials(definition.body()));
                if (!safer.equals(definition) && !withSecrets.contains(id)) {
                    leftOut.add(id.toString());
                }
                return safer;
            });
        }
        return resolved;
    }

    /** Some versions show the values of a named collection to a user who has the grant, whatever the setting says. */
    private static Definition withHiddenValues(Definition collection) {
        var tokens = new TokenSequence(collection.body());
        var values = new HashMap<TokenSequence.Span, String>();
        for (int at = 0; at < tokens.size(); at = tokens.skip(at)) {
            if (tokens.get(at).is("=")) {
                int end = tokens.find(Set.of(",", "NOT", "OVERRIDABLE"), at, tokens.size());
                values.put(new TokenSequence.Span(at + 1, end), Quote.string(Secrets.MASK));
            }
        }
        return collection.withBody(tokens.with(values));
    }

    List<String> masked() {
        return Stream.concat(withheld.stream(), leftOut.stream()).toList();
    }

    List<Note> warnings(boolean encrypted) {
        var warnings = new ArrayList<Note>();
        if (!withheld.isEmpty()) {
            String advice =
                    "To save them, the server's configuration needs display_secrets_in_show_and_select. The user must be allowed to change settings, and needs GRANT displaySecretsInShowAndSelect ON *.* (for named collections, SHOW NAMED COLLECTIONS SECRETS ON *).";
            String text =
                    "The server hid the credentials of " + Amounts.some(withheld) + ", so a restore will ask for them.";
            warnings.add(Note.warning(text).with(Remedy.of(advice)));
        }
        if (!leftOut.isEmpty()) {
            warnings.add(Note.warning("The backup is not encrypted, so the credentials of " + Amounts.some(leftOut)
                            + " were left out, and a restore will ask for them.")
                    .with(Remedy.of(
                            "To save them, back up with an encryption key, or allow unencrypted credentials.",
                            Action.GIVE_KEY,
                            Action.PLAIN_SECRETS)));
        }
        if (!inClear.isEmpty() && !encrypted) {
            warnings.add(
                    Note.warning("The credentials of " + Amounts.some(inClear) + " are in the backup unencrypted."));
        }
        return warnings;
    }
}
