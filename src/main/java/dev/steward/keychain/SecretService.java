package dev.steward.keychain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.job.Job;
import dev.steward.profile.Keychain;
import dev.steward.profile.Secret;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.freedesktop.dbus.DBusPath;
import org.freedesktop.dbus.types.Variant;

/** The freedesktop.org Secret Service: GNOME Keyring, KWallet or KeePassXC. */
record SecretService(String address) implements Keychain {

    @Override
    public void requirePresent(Job job) {
        try (var bus = new SecretBus(address, job)) {
            usualCollection(bus);
        }
    }

    @Override
    public Optional<Secret> read(String id, Job job) {
        try (var bus = new SecretBus(address, job)) {
            // A secret is a structure of its session, the cipher's parameters, its value and its type.
            return unlockedItems(bus, id).stream()
                    .findFirst()
                    .map(item -> (Object[])
                            bus.call(item, "Item.GetSecret", "o", session(bus)).get(0))
                    .map(secret -> new Secret(textOf(secret[2])));
        }
    }

    @Override
    public void write(String id, String label, Secret secret, Job job) {
        try (var bus = new SecretBus(address, job)) {
            DBusPath collection = usualCollection(bus);
            unlock(bus, List.of(collection));
            Map<String, Variant<?>> properties = Map.of(
                    "org.freedesktop.Secret.Item.Label",
                    new Variant<>(label),
                    "org.freedesktop.Secret.Item.Attributes",
                    new Variant<>(attributesOf(id), "a{ss}"));
            Object[] value = {session(bus), new byte[0], secret.reveal().getBytes(UTF_8), "text/plain"};
            bus.complete(bus.call(collection, "Collection.CreateItem", "a{sv}(oayays)b", properties, value, true)
                    .get(1));
        }
    }

    @Override
    public void delete(String id, Job job) {
        try (var bus = new SecretBus(address, job)) {
            unlockedItems(bus, id)
                    .forEach(item ->
                            bus.complete(bus.call(item, "Item.Delete", null).get(0)));
        }
    }

    private static DBusPath usualCollection(SecretBus bus) {
        Object collection =
                bus.call(SecretBus.SERVICE, "Service.ReadAlias", "s", "default").get(0);
        if (SecretBus.isNone(collection)) {
            throw Shut.absent("the desktop has no default keyring");
        }
        return (DBusPath) collection;
    }

    private static List<DBusPath> unlockedItems(SecretBus bus, String id) {
        List<Object> openAndLocked = bus.call(SecretBus.SERVICE, "Service.SearchItems", "a{ss}", attributesOf(id));
        unlock(bus, (List<?>) openAndLocked.get(1));
        return openAndLocked.stream()
                .flatMap(items -> ((List<?>) items).stream())
                .map(DBusPath.class::cast)
                .toList();
    }

    private static void unlock(SecretBus bus, List<?> objects) {
        if (!objects.isEmpty()) {
            bus.complete(
                    bus.call(SecretBus.SERVICE, "Service.Unlock", "ao", objects).get(1));
        }
    }

    /** Unencrypted: only this user can reach the bus, and whoever can may ask for the secret anyway. */
    private static Object session(SecretBus bus) {
        return bus.call(SecretBus.SERVICE, "Service.OpenSession", "sv", "plain", new Variant<>(""))
                .get(1);
    }

    private static Map<String, String> attributesOf(String id) {
        return Map.of("service", SystemKeychain.SERVICE, "id", id);
    }

    /** The library gives an array of bytes as a list in some places. */
    private static String textOf(Object value) {
        if (value instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        }
        var bytes = new ByteArrayOutputStream();
        ((List<?>) value).forEach(element -> bytes.write((Byte) element));
        return bytes.toString(UTF_8);
    }
}
