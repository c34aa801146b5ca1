package dev.steward.archive.chbackup;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.steward.archive.AccessEntity;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Inventory;
import dev.steward.archive.TableEntry;
import dev.steward.archive.files.StoredJson;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code backup_struct.json}, which lists all that a backup holds. {@code backup_light_struct.json} is the same with empty lists.
 *
 * @param accessControl with {@code accessControlMeta}, the older form of {@code accessControls}
 * @param steward what Steward adds; ch-backup ignores it
 */
record Catalogue(
        Map<String, Database> databases,
        @Nullable AccessControls accessControls,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> accessControl,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, AccessName> accessControlMeta,
        List<String> userDefinedFunctions,
        List<String> namedCollections,
        List<String> workloadEntities,
        @Nullable CloudStorage cloudStorage,
        @Nullable CatalogueMeta meta,
        CatalogueMeta.@Nullable Steward steward) {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    record Database(
            String engine,
            @Nullable String engineFull,
            @Nullable String uuid,
            @Nullable String metadataPath,
            Map<String, Table> tables) {

        static Database of(DatabaseEntry entry) {
            var tables = new TreeMap<String, Table>();
            for (TableEntry table : entry.tables().values()) {
                tables.put(table.name().table(), new Table(table.engine(), textOf(table.uuid()), Map.of()));
            }
            return new Database(entry.engine(), entry.engineWithArguments(), textOf(entry.uuid()), null, tables);
        }

        DatabaseEntry toEntry(String name) {
            var entries = new TreeMap<String, TableEntry>();
            tables.forEach((table, stored) ->
                    entries.put(table, new TableEntry(new TableName(name, table), stored.engine, uuidOf(stored.uuid))));
            return new DatabaseEntry(name, engine, StringUtils.defaultIfEmpty(engineFull, null), uuidOf(uuid), entries);
        }
    }

    record Table(String engine, @Nullable String uuid, Map<String, Part> parts) {}

    /**
     * @param checksum the MD5 of the part's {@code checksums.txt}
     * @param bytes the size of its files, each rounded up to a tar block
     * @param link the path of the backup that stores the part; empty for this backup
     * @param linkPartName its name there, if a mutation has renamed it without changing it
     * @param tarball false for very old parts, whose files are stored one by one
     * @param encrypted null means true
     */
    record Part(
            String checksum,
            long bytes,
            @JsonDeserialize(using = SharedFileNames.class) List<String> files,
            String link,
            String linkPartName,
            boolean tarball,
            String diskName,
            @Nullable Boolean encrypted) {
        /** Most parts have the same link and disk, so they share one string for each. */
        Part {
            link = link.intern();
            diskName = diskName.intern();
        }
    }

    /** The names are keyed by the index of the ID. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record AccessControls(List<String> aclIds, Map<String, AccessName> aclMeta) {}

    record AccessName(String name, @JsonProperty("char") String letter) {}

    /** The disks are those on S3, whose parts are not in the backup. */
    record CloudStorage(boolean encryption, boolean compression, List<String> disks) {}

    /** Most parts of a table have the same files, so they share one list.  */
    static final class SharedFileNames extends JsonDeserializer<List<String>> {
        private record Seen(Map<List<String>, List<String>> lists) {}

        @Override
        public List<String> deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            if (context.getAttribute(Seen.class) == null) {
                context.setAttribute(Seen.class, new Seen(new HashMap<>()));
            }
            List<String> names = Stream.of(context.readValue(parser, String[].class))
                    .map(String::valueOf)
                    .toList();
            return ((Seen) context.getAttribute(Seen.class)).lists().computeIfAbsent(names, first -> first);
        }

        @Override
        public List<String> getEmptyValue(DeserializationContext context) {
            return List.of();
        }
    }

    static Content light(BackupInfo info, String rootName) {
        return full(info, rootName, Inventory.empty());
    }

    /** For a backup that Steward writes, which has no parts and no access entities. */
    static Content full(BackupInfo info, String rootName, Inventory inventory) {
        var databases = new TreeMap<String, Database>();
        inventory.databases().forEach((name, database) -> databases.put(name, Database.of(database)));
        Function<ObjectId.Group, List<String>> namesIn = group -> inventory.globals().stream()
                .filter(id -> id.group() == group)
                .map(ObjectId::name)
                .toList();
        var catalogue = new Catalogue(
                databases,
                new AccessControls(List.of(), Map.of()),
                List.of(),
                Map.of(),
                namesIn.apply(ObjectId.Group.FUNCTION),
                namesIn.apply(ObjectId.Group.NAMED_COLLECTION),
                namesIn.apply(ObjectId.Group.WORKLOAD),
                new CloudStorage(false, false, List.of()),
                CatalogueMeta.of(info, rootName),
                CatalogueMeta.Steward.of(info));
        return Content.of(StoredJson.compact(catalogue));
    }

    /** Empty if the catalogue gives no state. */
    Optional<BackupInfo> toInfo(String name) {
        return Optional.ofNullable(meta)
                .filter(given -> !given.state().isEmpty())
                .map(given -> given.toInfo(name, steward));
    }

    Inventory toInventory() {
        Inventory inventory = Inventory.empty();
        databases.forEach((name, database) -> inventory.add(database.toEntry(name)));
        addGlobals(inventory, userDefinedFunctions, namedCollections, workloadEntities);
        addAccess(inventory, accessControl, accessControlMeta);
        if (meta != null) {
            addGlobals(inventory, meta.userDefinedFunctions(), meta.namedCollections(), meta.workloadEntities());
            addAccess(inventory, meta.accessControl(), meta.accessControlMeta());
        }
        if (accessControls != null) {
            addAccess(inventory, accessControls.aclIds(), accessControls.aclMeta());
        }
        return inventory;
    }

    /** By name, for a table that the catalogue lists. */
    Map<String, Part> partsOf(TableName table) {
        Database database = requireNonNull(databases.get(table.database()));
        return requireNonNull(database.tables.get(table.table())).parts;
    }

    List<String> cloudDisks() {
        return cloudStorage == null ? List.of() : cloudStorage.disks();
    }

    private static void addGlobals(
            Inventory inventory, List<String> functions, List<String> collections, List<String> workloads) {
        Set<ObjectId> all = inventory.globals();
        functions.forEach(name -> all.add(ObjectId.global(ObjectId.Group.FUNCTION, name)));
        collections.forEach(name -> all.add(ObjectId.global(ObjectId.Group.NAMED_COLLECTION, name)));
        workloads.forEach(name -> all.add(ObjectId.global(ObjectId.Group.WORKLOAD, name)));
    }

    private static void addAccess(Inventory inventory, List<String> uuids, Map<String, AccessName> names) {
        for (int index = 0; index < uuids.size(); index++) {
            String uuid = uuids.get(index);
            AccessName named = names.getOrDefault(String.valueOf(index), new AccessName("", ""));
            AccessEntity.Kind kind = switch (named.letter()) {
                case "U" -> AccessEntity.Kind.USER;
                case "R" -> AccessEntity.Kind.ROLE;
                case "S" -> AccessEntity.Kind.SETTINGS_PROFILE;
                case "Q" -> AccessEntity.Kind.QUOTA;
                case "P" -> AccessEntity.Kind.ROW_POLICY;
                default -> AccessEntity.Kind.UNKNOWN;
            };
            inventory.access().add(new AccessEntity(uuid, named.name().isEmpty() ? uuid : named.name(), kind));
        }
    }

    private static @Nullable String textOf(@Nullable UUID uuid) {
        return Objects.toString(uuid, null);
    }

    private static @Nullable UUID uuidOf(@Nullable String text) {
        return text != null && UUID_FORM.matcher(text).matches() ? UUID.fromString(text) : null;
    }
}
