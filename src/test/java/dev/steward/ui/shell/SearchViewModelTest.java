package dev.steward.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.diagnostics.Log;
import dev.steward.job.Work;
import dev.steward.testing.Fx;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.screen.SearchResult;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchViewModelTest {
    @TempDir
    Path logs;

    @Test
    void enterWaitsForTheSourceThatHasTheMatch() throws TimeoutException {
        Fx.start();
        var jobs = new JobRunner(new Log(logs), Clock.systemUTC());
        var opened = new CopyOnWriteArrayList<String>();
        var answer = new CompletableFuture<List<SearchResult>>();
        Work<List<SearchResult>> slow = job -> answer.join();
        Work<List<SearchResult>> quick =
                job -> List.of(SearchResult.ofTable("crm.leads", "", () -> opened.add("leads")));
        SearchViewModel search = Fx.get(() -> new SearchViewModel(jobs, List.of(quick, slow)));
        Fx.waitUntil(() -> !search.matches.rows().getValue().isEmpty());

        Fx.run(() -> {
            search.query.set("orders");
            search.accept();
        });
        Fx.waitUntil(() -> search.matches.rows().getValue().isEmpty());
        answer.complete(List.of(SearchResult.ofTable("shop.orders", "", () -> opened.add("orders"))));

        Fx.waitUntil(search.closedProperty()::get);
        assertThat(opened).containsExactly("orders");
        jobs.shutDown(Duration.ofSeconds(30));
    }
}
