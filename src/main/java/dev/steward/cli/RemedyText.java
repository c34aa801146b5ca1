package dev.steward.cli;

import dev.steward.archive.Repository;
import dev.steward.failure.Action;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import java.util.stream.Stream;

/** The choices of a remedy, as flags and commands. */
final class RemedyText {
    private RemedyText() {}

    /** One line for each choice. Where a server-side restore is to be continued, each line has that command with the choice. */
    static Stream<String> choices(Remedy remedy) {
        String command = remedy.choices().stream()
                .filter(choice -> choice.action() == Action.WATCH_OPERATION
                        && remedy.choices().size() > 1)
                .map(choice -> spelling(choice) + " ")
                .findFirst()
                .orElse("");
        return remedy.choices().stream()
                .filter(choice -> command.isEmpty() || choice.action() != Action.WATCH_OPERATION)
                .map(choice -> "  " + choice.action().label() + ": "
                        + (spelling(choice).startsWith("--") ? command : "") + spelling(choice));
    }

    /** A note's sentences after the prefix, and then its choices. */
    static Stream<String> linesOf(String prefix, Note note) {
        return Stream.concat(Stream.of(prefix + note.sentences()), choices(note.remedy()));
    }

    static Stream<String> labelledLinesOf(Note note) {
        return linesOf(note.isWarning() ? "Warning: " : "", note);
    }

    static String spelling(Remedy.Choice choice) {
        return switch (choice.action()) {
            case REPLACE -> "--replace";
            case APPEND -> "--append, in the place of --replace";
            case OTHER_NAME -> "--as D.T";
            case OTHER_DATABASE -> "--map-database OLD:NEW";
            case SINGLE_TABLE -> "--table D.T, in the place of --database";
            case SCHEMA_ONLY -> "--schema-only";
            case KEEP_ROWS -> "--keep-rows";
            case EMPTY -> "--empty";
            case ACCEPT_LOSS -> "--accept-loss";
            case ALLOW_INCOMPLETE -> "--allow-incomplete";
            case EXCLUDE -> "--exclude D.T";
            case WITH_DEPENDENCIES -> "--with-dependencies";
            case WITHOUT_TTL -> "--without-ttl";
            case DROP_EXPIRED -> "--drop-expired";
            case SKIP_PENDING -> "--pending skip";
            case APPLY_PENDING -> "--pending apply";
            case NO_FINGERPRINT -> "--no-fingerprint";
            case START_STREAMS -> "--start-streams";
            case OTHER_DEFINER -> "--definer USER";
            case GIVE_CREDENTIALS -> "--secrets FILE, where the file holds {\"" + choice.target() + "\": [\"…\"]}";
            case ON_CLUSTER -> "--on-cluster NAME";
            case APPLY_PATCHES -> "--apply-patches";
            case ACCOUNTS -> "--access";
            case ACCOUNTS_ONLY -> "--access-only";
            case OVERWRITE_ACCOUNTS -> "--overwrite-accounts";
            case DROPPED_COLUMNS -> "--column C";
            case VIEWS_FROM -> "--views-from REPO";
            case WITHOUT_VIEWS -> "--without-views";
            case FORCE -> "--force";
            case RESUME_BACKUP -> "--name " + choice.target();
            case PLAIN_SECRETS -> "--plain-secrets";
            case SHARE_REPOSITORY -> "--yes";
            case GIVE_KEY -> "--key-file FILE or --ch-backup-config FILE";
            case GIVE_ARCHIVE_PASSWORD -> "set " + Repository.ARCHIVE_PASSWORD_VARIABLE;
            case LOCATE_BASE -> "--base LOCATION";
            case WHOLE_CLUSTER -> "--cluster NAME";
            case SHARD_ADDRESS -> "--shard " + choice.target() + "=HOST:PORT";
            case OTHER_SHARD -> "--from-shard " + choice.target();
            case MERGE_SHARDS -> "--merge-shards";
            case FROM_SHARD -> "--from-shard N";
            case CHUNK_SIZE -> "--chunk-size BYTES";
            case TRUST_HOST_KEY -> "--ssh-host-key FINGERPRINT";
            case GIVE_PASSWORD -> "set STEWARD_PASSWORD";
            case CLIENT_CERTIFICATE -> "--tls-cert FILE --tls-key FILE";
            case TLS_NAME -> "--tls-name NAME";
            case TLS_CA -> "--tls-ca FILE";
            case NAME_STATE_TABLES -> "--state-schema NAME, --state-table NAME";
            case STATE_ID -> "--id ID";
            case STATE_PATTERN -> "--matching PATTERN";
            case ROW_FILTER -> "--where CONDITION";
            case ROW_KEY, SOURCE_KEY -> "--key COLUMN, once for each column";
            case RECOVER -> "steward recover";
            case UNDO_ENTRY -> "steward undo " + choice.target();
            case UNDROP -> "steward undrop";
            case REWIND_STATE -> "steward state restore " + choice.target();
            case OPEN_ASIDE -> "steward aside open " + choice.target();
            case CLOSE_ASIDE -> "steward aside close " + choice.target();
            case CLEAR_LOCKS -> "steward locks clear";
            case CREATE_STATE_TABLES -> "steward state create-tables";
            case STEWARD_BACKUP -> "steward backup create --rows";
            case SERVER_SIDE_BACKUP -> "steward server-side backup";
            case WATCH_OPERATION -> "steward server-side watch " + choice.target();
            case SHOW_OPERATIONS -> "steward server-side list";
            case SHOW_ASIDE -> "steward aside list";
            case SHOW_MUTATIONS -> "steward activity " + choice.target();
            case SHOW_LOCKS -> "steward locks list";
            case SHOW_JOURNAL -> "steward journal";
            case SHOW_STATE_HISTORY -> "steward state history";
            case SHOW_SNAPSHOTS -> "steward state snapshot list";
            case SHOW_CDC_TABLES -> "steward ingest list";
            case SHOW_SCHEDULES -> "steward schedule list";
            case REPLACE_SCHEDULE -> "--replace";
            case SHOW_CONNECTIONS -> "steward connection list";
            case SHOW_REPOSITORIES -> "steward repository list";
        };
    }
}
