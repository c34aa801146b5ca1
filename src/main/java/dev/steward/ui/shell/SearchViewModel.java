package dev.steward.ui.shell;

import dev.steward.job.Work;
import dev.steward.meltano.IdFilter;
import dev.steward.ui.dialog.DialogModel;
import dev.steward.ui.jobs.JobRunner;
import dev.steward.ui.jobs.Loadable;
import dev.steward.ui.model.Messages;
import dev.steward.ui.model.SelectableRows;
import dev.steward.ui.screen.SearchResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Finds actions, tables and states by some words of their names. */
public final class SearchViewModel extends DialogModel {
    private static final int MOST_OF_A_SOURCE = 50;

    final StringProperty query = new SimpleStringProperty("");
    final SelectableRows<SearchResult> matches = new SelectableRows<>(match -> match.name() + match.outcome());

    private final List<Loadable<List<SearchResult>>> sources = new ArrayList<>();
    private final Loadable<List<SearchResult>> found;
    private final StringProperty gaps = new SimpleStringProperty("");
    private boolean accepted;

    /** Each source is read on its own, so that a slow server does not delay the other results. */
    SearchViewModel(JobRunner jobs, List<Work<List<SearchResult>>> reading) {
        found = new Loadable<>(jobs);
        found.onChange(matches::setRows);
        found.loadingProperty().addListener((property, old, loading) -> settle());
        query.addListener((property, old, current) -> {
            accepted = false;
            matches.select(List.of());
            find();
        });
        for (Work<List<SearchResult>> work : reading) {
            var source = new Loadable<List<SearchResult>>(jobs);
            source.onChange(current -> find());
            source.failureProperty()
                    .addListener((property, old, failure) -> gaps.set(
                            failure == null ? "" : Messages.of("search.notAllWasSearched", failure.problem())));
            sources.add(source);
            source.load(work);
        }
    }

    public ObservableValue<String> gaps() {
        return gaps;
    }

    /** Enter can come before the list has caught up with the last letter, or before the source of the match has been read. */
    public void accept() {
        accepted = true;
        settle();
    }

    @Override
    public void dismiss() {
        accepted = false;
        super.dismiss();
    }

    private void settle() {
        if (found.isLoading()) {
            return;
        }
        matches.selectSomething();
        matches.selected().filter(match -> accepted).ifPresent(match -> {
            close();
            match.open().run();
        });
        accepted &= matches.selected().isEmpty() && sources.stream().anyMatch(Loadable::isLoading);
    }

    private void find() {
        List<List<SearchResult>> known =
                sources.stream().flatMap(source -> source.get().stream()).toList();
        String words = query.get().strip();
        found.update(
                job -> known.stream().flatMap(source -> bestIn(source, words)).toList());
    }

    /** An exact name comes first. Nothing is sorted, because a source may have 100,000 matches. */
    private static Stream<SearchResult> bestIn(List<SearchResult> source, String words) {
        Predicate<SearchResult> exact = match -> match.name().equalsIgnoreCase(words);
        Predicate<String> wanted = IdFilter.search(words);
        return Stream.concat(source.stream().filter(exact), source.stream().filter(exact.negate()))
                .filter(match -> wanted.test(match.name()))
                .limit(MOST_OF_A_SOURCE);
    }
}
