package skein.engine.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.type.TypeKind;

/// Which word of a group's state serves which aggregate. Word 0 counts the group's rows. Equal
/// aggregates share a word, and `count(x)` needs none if another aggregate of `x` has one.
public final class StateLayout {
  public static final int FIRST_FOLD_WORD = 1;

  public record Word(Fold fold, Expr argument) {
    TypeKind kind() {
      return argument.type().kind();
    }
  }

  private final List<AggregateCall> calls;
  private final List<Word> words = new ArrayList<>();
  private final int[] wordOfCall;
  private final List<AggregateCall> summaries;

  /// @param isShareable whether two uses of an argument are sure to have the same value
  public StateLayout(List<AggregateCall> calls, Predicate<Expr> isShareable) {
    this.calls = calls;
    this.summaries =
        calls.stream()
            .filter(call -> call.kind().family() == AggregateCall.Family.SUMMARY)
            .toList();
    this.wordOfCall = new int[calls.size()];
    for (boolean counts : new boolean[] {false, true}) {
      for (int index = 0; index < calls.size(); index++) {
        AggregateCall call = calls.get(index);
        if (call.kind().family() == AggregateCall.Family.FOLD
            && call.argument() != null
            && counts == (call.kind() == AggregateCall.Kind.COUNT)) {
          var word = new Word(Fold.of(call), call.argument());
          wordOfCall[index] = FIRST_FOLD_WORD + place(word, isShareable.test(word.argument()));
        }
      }
    }
  }

  private int place(Word word, boolean shareable) {
    for (int index = 0; shareable && index < words.size(); index++) {
      Word other = words.get(index);
      if (other.argument().equals(word.argument())
          && (word.fold() == Fold.COUNT || other.fold() == word.fold())) {
        return index;
      }
    }
    words.add(word);
    return words.size() - 1;
  }

  /// The words from [#FIRST_FOLD_WORD] on.
  public List<Word> words() {
    return words;
  }

  /// The calls whose states are kept beside the words.
  public List<AggregateCall> summaries() {
    return summaries;
  }

  public int wordsPerGroup() {
    return calls.isEmpty() ? 0 : FIRST_FOLD_WORD + words.size();
  }

  List<AggregateCall> calls() {
    return calls;
  }

  int wordOf(int call) {
    return wordOfCall[call];
  }

  Word word(int position) {
    return words.get(position - FIRST_FOLD_WORD);
  }
}
