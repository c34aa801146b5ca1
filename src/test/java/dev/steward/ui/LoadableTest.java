package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.testing.Fx;
import dev.steward.ui.jobs.Loadable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class LoadableTest extends ViewModelCase {
    @Test
    void aNewerReadCancelsTheOlderWhoseValueIsNeverShown() {
        Loadable<String> value = Fx.get(() -> new Loadable<String>(jobs));
        var shown = new CopyOnWriteArrayList<String>();
        var older = new CompletableFuture<Job>();
        var release = new CompletableFuture<String>();
        Fx.run(() -> {
            value.valueProperty().addListener((property, old, current) -> shown.add(current));
            value.update(job -> {
                older.complete(job);
                return release.join();
            });
        });
        Job first = older.join();

        Fx.run(() -> value.update(job -> "newer"));
        assertThat(Fx.loaded(value)).isEqualTo("newer");
        release.complete("older");
        jobs.shutDown(Duration.ofSeconds(30));
        Fx.run(() -> {});

        assertThat(first.isCancelled()).isTrue();
        assertThat(shown).containsExactly("newer");
    }

    @Test
    void aReadThatEndsJustBeforeItIsClearedIsNotShown() {
        Loadable<String> value = Fx.get(() -> new Loadable<String>(jobs));
        var started = new CompletableFuture<Job>();
        var release = new CompletableFuture<String>();
        Fx.run(() -> value.load(job -> {
            started.complete(job);
            return release.join();
        }));
        started.join();
        Fx.run(() -> {
            release.complete("late");
            // Holds the JavaFX thread until the read has ended, so that its result is still on its way.
            jobs.shutDown(Duration.ofSeconds(30));
            value.clear();
        });
        Fx.run(() -> {});

        assertThat(Fx.get(value::get)).isEmpty();
        assertThat(Fx.<Boolean>get(value.loadingProperty()::get)).isFalse();
    }

    @Test
    void theOldValueStaysDuringAnUpdateAndGoesIfThatFails() {
        Loadable<String> value = Fx.get(() -> new Loadable<String>(jobs));
        Fx.run(() -> value.load(job -> "old"));
        Fx.loaded(value);
        var release = new CompletableFuture<Failure>();

        Fx.run(() -> value.update(job -> {
            throw release.join();
        }));
        assertThat(Fx.get(value::get)).contains("old");
        release.complete(new Failure("The server is gone.", ""));

        Fx.waitUntil(() -> value.failureProperty().get() != null);
        assertThat(Fx.get(value::get)).isEmpty();
    }
}
