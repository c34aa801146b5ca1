package dev.steward.archive.altinity;

import dev.steward.archive.DamagedBackup;
import dev.steward.archive.DataPart;
import dev.steward.archive.files.Once;
import dev.steward.job.Job;
import dev.steward.rows.PartName;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A data part that a table's file lists. The backup that stores it is looked for when it is first needed. */
final class AltinityPart implements DataPart {
    private static final Pattern NUMBERED_MUTATION = Pattern.compile("mutation_(\\d{1,18})\\.txt");

    private final String backup;
    private final StoredTable.Entry listed;
    private final Once<Found> found = new Once<>(this::find);
    private volatile @Nullable Boolean hasProjections;

    /** If the chain is broken, the entry is the one in the opened backup. */
    private record Found(
            StoredTable.Entry entry,
            String whyUnreadable,
            @Nullable DamagedBackup brokenChain) {}

    AltinityPart(String backup, StoredTable.Entry listed) {
        this.backup = backup;
        this.listed = listed;
    }

    @Override
    public String name() {
        return listed.part().name();
    }

    @Override
    public long bytes() {
        return found.get().entry().bytes();
    }

    @Override
    public String whyUnreadable() {
        return found.get().whyUnreadable();
    }

    /** A part that cannot be found in its base is damage. The other reasons why a part is unreadable are limits of the backup. */
    Optional<DamagedBackup> brokenChain() {
        return Optional.ofNullable(found.get().brokenChain());
    }

    /** The ID of a plain table's mutation has its block number. For a replicated table, nothing records which parts a mutation concerns. */
    @Override
    public List<PendingMutation> pending() {
        long version = PartName.parse(name()).map(PartName::version).orElse(0L);
        var pending = new ArrayList<PendingMutation>();
        for (TableJson.Mutation mutation : listed.table().json().mutations()) {
            Matcher numbered = NUMBERED_MUTATION.matcher(mutation.mutationId());
            boolean isNumbered = numbered.matches();
            if (!isNumbered || version < Long.parseLong(numbered.group(1))) {
                pending.add(new PendingMutation(
                        mutation.mutationId(),
                        withoutBrackets(mutation.command()),
                        isNumbered ? SavedPartition.UNCOUNTED : PendingMutation.UNKNOWN_ROWS));
            }
        }
        pending.sort(PendingMutation.OLDEST_FIRST);
        return pending;
    }

    @Override
    public long announce(Path folder) {
        return whyUnreadable().isEmpty() ? found.get().entry().source().announce(folder) : 0;
    }

    @Override
    public boolean hasProjections() {
        Boolean known = hasProjections;
        return known != null ? known : read(null, Job.unwatched());
    }

    @Override
    public void check(Job job) {
        read(null, job);
    }

    @Override
    public void unpackInto(Path folder, Job job) {
        read(folder, job);
    }

    /** Returns whether the part has projections. */
    private boolean read(@Nullable Path destination, Job job) {
        TableName table = listed.table().json().name();
        if (PartName.parse(name()).isEmpty()) {
            throw new DamagedBackup(backup, "it lists a part of " + table + " under a name that no part can have");
        }
        if (!whyUnreadable().isEmpty()) {
            throw unreadable(whyUnreadable());
        }
        PartSource source = found.get().entry().source();
        PartReading.Result result = source.read(destination, job);
        String fault = !result.fault().isEmpty()
                ? result.fault()
                : ServerObjects.parse(listed.table().json().query())
                        .map(definition -> result.columns().faultAgainst(definition, pending()))
                        .orElse("");
        if (!fault.isEmpty()) {
            throw new DamagedBackup(backup, "part " + name() + " of " + table + " in " + source.place() + " " + fault);
        }
        hasProjections = result.hasProjections();
        return result.hasProjections();
    }

    private Found find() {
        try {
            StoredTable.Entry stored = listed.stored();
            return new Found(stored, stored.whyUnreadable(), null);
        } catch (StoredTable.BrokenChain broken) {
            String clause = String.valueOf(broken.getMessage());
            return new Found(
                    listed, clause, broken.getCause() instanceof DamagedBackup inBase ? inBase : unreadable(clause));
        }
    }

    private DamagedBackup unreadable(String clause) {
        return new DamagedBackup(
                backup, "some parts of " + listed.table().json().name() + " " + clause);
    }

    /** Newer servers show each command in brackets. */
    private static String withoutBrackets(String command) {
        var tokens = new TokenSequence(command);
        return tokens.spells(0, "(") && tokens.skip(0) == tokens.size()
                ? tokens.text(new TokenSequence.Span(1, tokens.size() - 1))
                : command;
    }
}
