package dev.steward.journal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.NodeAddress;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Failure;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The changes that this user has made through Steward. Each entry is a file of its own, replaced atomically, so neither
 * a crash nor a second process can damage another's record.
 */
public final class Journal {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String SUFFIX = ".json";

    private final Path folder;
    private final Clock clock;

    /**
     * All that the journal holds.
     *
     * @param listed as the user knows them, newest first
     * @param entries the same, with the {@link JournalEntry#parts} in the place of a cluster's entry
     * @param undone the IDs of those that have been taken back, and not brought back again
     * @param unreadable a sentence for each file that is no entry
     */
    public record Contents(
            List<JournalEntry> listed, List<JournalEntry> entries, Set<String> undone, List<String> unreadable) {
        public boolean isUndone(JournalEntry entry) {
            return isTrueOfAllChanged(entry, part -> undone.contains(part.id()));
        }

        public boolean isFinishedLater(JournalEntry entry) {
            return entry.status() != JournalEntry.Status.DONE
                    && isTrueOfAllChanged(
                            entry,
                            part -> entries.stream()
                                    .anyMatch(later -> later.status() == JournalEntry.Status.DONE
                                            && later.settles().contains(part.id())));
        }

        private static boolean isTrueOfAllChanged(JournalEntry entry, Predicate<JournalEntry> test) {
            List<JournalEntry> parts = entry.parts();
            return parts.stream().anyMatch(test)
                    && parts.stream().filter(JournalEntry::mayHaveChanged).allMatch(test);
        }

        /** The entry's status in a word, unless a later entry has undone or finished it. */
        public String outcomeOf(JournalEntry entry) {
            return isUndone(entry)
                    ? "undone"
                    : isFinishedLater(entry) ? "finished later" : entry.status().words();
        }

        public Optional<Failure> damage() {
            return Failure.ifAny(
                    unreadable, "Part of the journal cannot be read.", "The other entries are not affected.");
        }
    }

    public Journal(Path folder, Clock clock) {
        this.folder = folder;
        this.clock = clock;
    }

    public Path folder() {
        return folder;
    }

    public Contents read() {
        return read(Journal::whole);
    }

    /** Without the steps of entries that are done, which are most of a journal's bytes. */
    public Contents outline() {
        return read(Journal::headIfDone);
    }

    private Contents read(Reading reading) {
        var entries = new ArrayList<JournalEntry>();
        var ofFormat1 = new ArrayList<JournalEntry>();
        var unreadable = new ArrayList<String>();
        for (Path file : LocalFiles.list(folder, SUFFIX)) {
            try {
                JsonNode json = reading.of(file);
                (Format1.isOf(json) ? ofFormat1 : entries)
                        .add(EntryJson.read(json).asOfNow());
            } catch (InvalidJson | IllegalArgumentException | IOException e) {
                unreadable.add(file + " cannot be read: " + e.getMessage() + ".");
            }
        }
        entries.addAll(Format1.withSettled(ofFormat1));
        entries.sort(Comparator.comparing(JournalEntry::startedAt).reversed());
        List<JournalEntry> parts =
                entries.stream().flatMap(entry -> entry.parts().stream()).toList();
        var undone = new HashSet<String>();
        for (JournalEntry entry : parts) {
            if (entry.undoes() != null && entry.status() == JournalEntry.Status.DONE && !undone.contains(entry.id())) {
                undone.add(entry.undoes());
            }
        }
        return new Contents(entries, parts, undone, unreadable);
    }

    /** Records how the work has ended that an entry had started, with steps for what the server has made. */
    public void conclude(JournalEntry started, JournalEntry.Status outcome, String message, List<StepRecord> made) {
        save(started.ended(
                Stream.concat(started.steps().stream(), made.stream()).toList(), outcome, message));
    }

    public Ledger ledger(UUID id) {
        return new Ledger(folder.resolve("ledgers"), id);
    }

    /** The entry is on disk when this returns. */
    JournalEntry begin(Plan plan, Server server) {
        plan.steps().forEach(Step::keepForUndo);
        List<StepRecord> steps = plan.steps().stream().map(StepRecord::of).toList();
        return begin(plan, server.settings().address(), server.info().user(), steps);
    }

    JournalEntry begin(Plan plan, String address, String serverUser, List<StepRecord> steps) {
        Instant now = clock.instant();
        String id = ID_TIME.format(now) + "-" + UUID.randomUUID().toString().substring(0, 8);
        long process = ProcessHandle.current().pid();
        var origin =
                new JournalEntry.Origin(plan.serverId(), address, serverUser, System.getProperty("user.name"), process);
        List<JournalEntry.NodePart> nodes =
                plan.nodes().stream().map(node -> partOf(node, plan.steps())).toList();
        var status = JournalEntry.Status.UNFINISHED;
        var entry = new JournalEntry(
                id, plan.title(), now, origin, steps, status, "", plan.undoes(), plan.settles(), nodes);
        save(entry);
        return entry;
    }

    void save(JournalEntry entry) {
        LocalFiles.write(
                folder.resolve(entry.id() + SUFFIX), Content.of(JsonWriter.indented(EntryJson.write(entry)) + "\n"));
    }

    private static JournalEntry.NodePart partOf(NodePlan planned, List<Step> steps) {
        ClusterNode node = planned.node();
        return new JournalEntry.NodePart(
                node.shard(),
                node.replica(),
                node.name(),
                node.session().serverId(),
                NodeAddress.of(node.server().settings()).toString(),
                planned.plan().undoes(),
                planned.plan().settles(),
                IntStream.range(0, steps.size())
                        .filter(at -> steps.get(at) instanceof NodeStep step
                                && step.node().equals(node))
                        .boxed()
                        .toList());
    }

    private static JsonNode whole(Path file) throws IOException, InvalidJson {
        return JsonReader.read(Files.readAllBytes(file));
    }

    private static JsonNode headIfDone(Path file) throws IOException, InvalidJson {
        try (InputStream bytes = Files.newInputStream(file)) {
            JsonNode head = JsonReader.readBefore(EntryJson.STEPS, bytes);
            return EntryJson.isDone(head) ? head : whole(file);
        }
    }

    private interface Reading {
        JsonNode of(Path file) throws IOException, InvalidJson;
    }
}
