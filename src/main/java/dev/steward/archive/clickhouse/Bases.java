package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupStore;
import dev.steward.archive.DamagedBackup;
import dev.steward.failure.Action;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.storage.Storage;
import dev.steward.storage.StorageUnreachable;
import dev.steward.text.Amounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows a chain of increments, and finds where the files are stored that a backup takes from its base. It keeps no index of a base in memory. */
final class Bases {
    /** A file in a base: a beginning that lies in an even older backup, and the rest. */
    private record Stored(Fingerprint beginning, Piece rest) {}

    private final BackupStore store;
    private final String backup;
    private final Map<Fingerprint, Stored> found = new HashMap<>();
    private final List<Container> containers = new ArrayList<>();
    private final Set<String> uuids = new HashSet<>();
    private Set<Fingerprint> wanted;
    private @Nullable Failure broken;

    /** A base that is missing or damaged fails only the files that need it. */
    Bases(BackupStore store, String backup, IndexHeader header, List<IndexedFile> files, Job job) {
        this.store = store;
        this.backup = backup;
        wanted = files.stream()
                .map(IndexedFile::inBase)
                .filter(part -> part.size() > 0)
                .collect(toSet());
        try {
            for (IndexHeader link = header; !wanted.isEmpty() && link.hasBase() && uuids.add(link.uuid()); ) {
                link = readBaseOf(link, job);
            }
        } catch (Cancelled | StorageUnreachable forAll) {
            throw forAll;
        } catch (Failure failure) {
            broken = failure;
        }
        wanted = Set.of();
    }

    /** The newest first. */
    List<Container> containers() {
        return containers;
    }

    /** The pieces of the file's beginning, in their order. */
    Deque<Piece> piecesOf(IndexedFile file) {
        var pieces = new ArrayDeque<Piece>();
        for (Fingerprint left = file.inBase(); left.size() > 0; ) {
            Stored stored = found.get(left);
            if (stored == null) {
                throw requireNonNullElse(
                        broken,
                        new DamagedBackup(backup, "file " + file.name() + " should be in its base, and is not"));
            }
            pieces.addFirst(stored.rest);
            left = stored.beginning;
        }
        return pieces;
    }

    private IndexHeader readBaseOf(IndexHeader link, Job job) {
        Failure ofNamed = null;
        // First under its name, and then under any name, because it may have been renamed.
        for (boolean byName : List.of(true, false)) {
            for (Storage place : store.places()) {
                for (Container candidate : byName ? named(place, link.baseName()) : others(place, link)) {
                    try {
                        Optional<IndexHeader> base = take(candidate, link.baseUuid(), job);
                        if (base.isPresent()) {
                            return base.get();
                        }
                    } catch (NeedsSecret | DamagedBackup unreadable) {
                        ofNamed = byName ? unreadable : ofNamed;
                    }
                }
            }
        }
        throw requireNonNullElse(ofNamed, missing(link));
    }

    private Failure missing(IndexHeader link) {
        List<String> places = store.places().stream().map(Storage::location).toList();
        return new Failure(
                "Backup " + backup + " is an increment, and needs "
                        + (link.baseName().isEmpty() ? "a base" : "the base " + link.baseName())
                        + (link.baseUuid().isEmpty() ? "" : " with the UUID " + link.baseUuid())
                        + ". That backup is not in " + Amounts.some(places) + ".",
                Remedy.of("Put the base beside the increment, or say where the base is.", Action.LOCATE_BASE));
    }

    private List<Container> named(Storage place, String name) {
        return name.isEmpty()
                ? List.of()
                : List.of(ArchiveKind.of(name)
                        .filter(any -> place.exists(name))
                        .map(kind -> kind.open(new StoredObject(place, name), store.archivePassword()))
                        .orElseGet(() -> new FolderContainer(place, name)));
    }

    /** A large tar must be read whole to learn its UUID, so it is tried only if the user has pointed at it. */
    private List<Container> others(Storage place, IndexHeader link) {
        if (link.baseUuid().isEmpty()) {
            return List.of();
        }
        Storage.Top top = place.top();
        List<String> files = top.files();
        boolean pointedAt = files.size() + top.prefixes().size() == 1;
        var names = new ArrayList<>(top.prefixes());
        files.stream()
                .filter(name -> !name.equals(backup) || !place.equals(store.storage()))
                .filter(name -> ArchiveKind.of(name)
                        .filter(kind -> pointedAt
                                || NativeFormat.isQuickToList(
                                        kind, place.size(name).orElse(0)))
                        .isPresent())
                .forEach(names::add);
        var candidates = new ArrayList<Container>(
                files.contains(IndexReader.INDEX) ? List.of(new FolderContainer(place, "")) : List.of());
        names.stream()
                .filter(name -> !name.equals(link.baseName()))
                .forEach(name -> candidates.addAll(named(place, name)));
        return candidates;
    }

    /** Takes the wanted files from the candidate if it has this UUID, and then returns its header. */
    private Optional<IndexHeader> take(Container candidate, String uuid, Job job) {
        var accepted = new ArrayList<IndexHeader>();
        var older = new HashSet<Fingerprint>();
        NativeFormat.readIndex(candidate, job, new IndexReader.Visitor() {
            @Override
            public boolean header(IndexHeader header) {
                if (uuid.isEmpty() || uuid.equals(header.uuid())) {
                    accepted.add(header);
                    containers.add(candidate);
                }
                return !accepted.isEmpty();
            }

            @Override
            public boolean file(IndexedFile file) {
                job.throwIfCancelled();
                if (file.storedSize() > 0 && wanted.remove(file.whole())) {
                    found.put(
                            file.whole(),
                            new Stored(file.inBase(), new Piece(candidate, file.storedName(), file.storedSize())));
                    older.add(file.inBase());
                }
                return true;
            }
        });
        older.stream()
                .filter(part -> part.size() > 0 && !found.containsKey(part))
                .forEach(wanted::add);
        return accepted.stream().findFirst();
    }
}
