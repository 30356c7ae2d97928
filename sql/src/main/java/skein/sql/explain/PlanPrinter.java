package skein.sql.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.plan.AggregateCall;
import skein.core.plan.Generators;
import skein.core.plan.IndexSearch;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.RuntimeFilter;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.plan.Slice.Motion;
import skein.core.plan.Slice.Placement;
import skein.core.plan.SliceMetrics;
import skein.sql.command.Environment;
import skein.sql.command.Field;

/// Prints a plan as one tree, in which a motion stands above the slice that sends to it. A join's
/// probe side comes before its build side.
public final class PlanPrinter {
  /// A longer name for a computed column is cut, or nested ones would grow without bound.
  private static final int MAX_NAME_LENGTH = 120;

  /// What is said of one node.
  ///
  /// @param columns the text that stands for each of its columns
  private record Entry(String title, List<String> details, List<String> columns) {}

  private final QueryPlan plan;
  private final ToDoubleFunction<PlanNode> estimates;
  private final Measurements measurements;
  private final Environment environment;
  private final List<String> lines = new ArrayList<>();

  /// For each loop, the text of its input's columns.
  private final Map<Integer, List<String>> workingColumns = new HashMap<>();

  /// @param metrics empty if the plan was not run
  public PlanPrinter(
      QueryPlan plan,
      ToDoubleFunction<PlanNode> estimates,
      List<SliceMetrics> metrics,
      Environment environment) {
    this.plan = plan;
    this.estimates = estimates;
    this.measurements = new Measurements(plan, metrics);
    this.environment = environment;
  }

  public List<String> lines() {
    lines.clear();
    print(plan.slices().getFirst().root(), plan.slices().getFirst(), "");
    return List.copyOf(lines);
  }

  /// Returns the text of the node's columns.
  private List<String> print(PlanNode node, Slice slice, String indent) {
    int position = lines.size();
    var inputColumns = new ArrayList<String>();
    if (node instanceof PlanNode.Receive receive) {
      Slice sender = plan.slices().get(receive.sliceId());
      inputColumns.addAll(print(sender.root(), sender, indent + "  "));
    }
    for (PlanNode input : node.inputs()) {
      inputColumns.addAll(print(input, slice, indent + "  "));
      if (node instanceof PlanNode.Loop loop) {
        workingColumns.put(loop.loopId(), List.copyOf(inputColumns));
      }
    }
    Entry entry = describe(node, slice, printer(inputColumns));
    long rows = Math.round(estimates.applyAsDouble(node));
    lines.add(
        position, indent + entry.title() + "  (rows=" + rows + ")" + measurements.describe(node));
    lines.addAll(
        position + 1, Lists.transform(entry.details(), detail -> indent + "  | " + detail));
    return entry.columns();
  }

  private Entry describe(PlanNode node, Slice slice, ExprPrinter input) {
    List<String> same = input.columns();
    return switch (node) {
      case PlanNode.Scan scan -> scan(scan);
      case PlanNode.Join join -> join(join, same);
      case PlanNode.Aggregate aggregate -> aggregate(aggregate, input);
      case PlanNode.Receive receive -> entry(motion(receive, slice, input), same);
      case PlanNode.Values values -> entry("Values", numbered(values));
      case PlanNode.Series series ->
          entry(
              "Series " + String.join(", ", input.print(series.arguments())),
              Stream.concat(same.stream(), names(series.generators())).toList());
      case PlanNode.Filter filter -> entry("Filter " + input.print(filter.condition()), same);
      case PlanNode.Project project -> {
        List<String> outputs = input.print(project.expressions());
        yield entry(("Project " + String.join(", ", outputs)).strip(), outputs);
      }
      case PlanNode.Sort(_, var keys, var limit) ->
          entry((limit == null ? "Sort" : "Top " + limit) + " by " + input.printOrder(keys), same);
      case PlanNode.Limit(_, long offset, var count) ->
          entry(
              "Limit " + (count == null ? "all" : count) + (offset == 0 ? "" : " offset " + offset),
              same);
      case PlanNode.Window window -> window(window, input);
      case PlanNode.UnionAll union -> entry("Union All", same.subList(0, union.types().size()));
      case PlanNode.Loop loop -> loop(loop, same);
      case PlanNode.WorkingRows(int loopId, var columns, _) ->
          entry(
              "Working Rows of loop " + loopId,
              columns.stream().map(requireNonNull(workingColumns.get(loopId))::get).toList());
      case PlanNode.Retained retained -> entry("Retain for loop " + retained.loopId(), same);
      case PlanNode.Insert insert -> entry("Insert into " + name(insert.target().name()), same);
      case PlanNode.Claim claim ->
          entry(
              (claim.mode() == PlanNode.Claim.Mode.DELETE ? "Delete from " : "Lock rows of ")
                  + name(claim.target().name()),
              same);
      case PlanNode.CsvScan csv ->
          entry("CSV Scan " + csv.path(), Lists.transform(csv.columns(), Column::name));
      case PlanNode.Supplied supplied ->
          entry("Supplied " + supplied.name(), suppliedColumns(supplied));
    };
  }

  private static Entry window(PlanNode.Window window, ExprPrinter input) {
    List<String> calls = Lists.transform(window.calls(), input::print);
    return entry(
        "Window"
            + (window.partition().isEmpty() ? "" : " by " + input.printColumns(window.partition()))
            + (window.order().isEmpty() ? "" : " in order of " + input.printOrder(window.order()))
            + ": "
            + String.join(", ", calls),
        Stream.concat(input.columns().stream(), calls.stream()).toList());
  }

  private static Entry loop(PlanNode.Loop loop, List<String> inputColumns) {
    int width = loop.input().types().size();
    String name = " [loop " + loop.loopId() + "]";
    return switch (loop.kind()) {
      case UNION -> entry("Recursive Union" + name, inputColumns.subList(0, width));
      case UNION_ALL -> entry("Recursive Union All" + name, inputColumns.subList(0, width));
      case EACH_ROW ->
          entry("For Each Row" + name, inputColumns.subList(width, inputColumns.size()));
    };
  }

  private Entry scan(PlanNode.Scan scan) {
    ExprPrinter stored = printer(Lists.transform(scan.columns(), Column::name));
    var details = new ArrayList<String>();
    if (environment.catalog().relation(scan.table()) instanceof Table table
        && table.partitioning() != null) {
      details.add(
          "Partitions: "
              + scan.leafIds().size()
              + " of "
              + environment.catalog().leaves(table).size());
    }
    if (scan.search() != null) {
      details.add("Index: " + ExprPrinter.print(scan.search()));
    }
    if (scan.filter() != null) {
      details.add("Filter: " + stored.print(scan.filter()));
    }
    if (!scan.runtimeFilters().isEmpty()) {
      details.add(
          "Uses runtime filters: " + runtimeFilters(scan.runtimeFilters(), stored.columns()));
    }
    return new Entry(
        (scan.search() == null ? "Scan " : "Index Scan ") + name(scan.table()),
        details,
        Lists.transform(scan.outputs(), stored.columns()::get));
  }

  private Entry join(PlanNode.Join join, List<String> inputColumns) {
    ExprPrinter both = printer(Stream.concat(inputColumns.stream(), Stream.of("mark")).toList());
    int probeWidth = join.probe().types().size();
    var buildKeys = new ArrayList<String>();
    var equalities = new StringJoiner(" AND ", " on ", "").setEmptyValue("");
    for (PlanNode.JoinKey key : join.keys()) {
      buildKeys.add(inputColumns.get(probeWidth + key.buildColumn()));
      String symbol = key.nullsEqual() ? " IS NOT DISTINCT FROM " : " = ";
      equalities.add(inputColumns.get(key.probeColumn()) + symbol + buildKeys.getLast());
    }
    var details = new ArrayList<String>();
    if (join.merge() != null && join.merge().band() != null) {
      details.add("Band: " + inputColumns.get(probeWidth + join.merge().band().buildColumn()));
    }
    if (join.condition() != null) {
      details.add("Condition: " + both.print(join.condition()));
    }
    if (join.markCondition() != null) {
      details.add("Mark: " + both.print(join.markCondition()));
    }
    if (!join.runtimeFilters().isEmpty()) {
      details.add("Makes runtime filters: " + runtimeFilters(join.runtimeFilters(), buildKeys));
    }

    return new Entry(
        method(join) + name(join.kind()) + "Join" + equalities,
        details,
        Lists.transform(join.outputs(), both.columns()::get));
  }

  private static String method(PlanNode.Join join) {
    if (join.merge() != null) {
      return "Merge ";
    }
    if (join.keys().isEmpty()) {
      return "Nested Loop ";
    }
    return drivesIndex(join) ? "Index Nested Loop " : "Hash ";
  }

  private static boolean drivesIndex(PlanNode.Join join) {
    return join.probe().preorder().stream()
        .anyMatch(
            node ->
                node instanceof PlanNode.Scan scan
                    && scan.search() != null
                    && waitsFor(scan.search(), join));
  }

  private static boolean waitsFor(IndexSearch search, PlanNode.Join join) {
    return switch (search) {
      case IndexSearch.JoinKeys(_, int id) ->
          join.runtimeFilters().stream().anyMatch(filter -> filter.id() == id);
      case IndexSearch.AllOf(var parts) -> parts.stream().anyMatch(part -> waitsFor(part, join));
      case IndexSearch.Lookup _, IndexSearch.AnyOf _ -> false;
    };
  }

  private static Entry aggregate(PlanNode.Aggregate aggregate, ExprPrinter input) {
    var columns = new ArrayList<>(Lists.transform(aggregate.keys(), input.columns()::get));
    var calls = new StringJoiner(", ", ": ", "").setEmptyValue("");
    for (AggregateCall call : aggregate.calls()) {
      // The last step of an aggregate goes by the name of the first.
      String text =
          aggregate.phase() == PlanNode.Phase.FINAL
              ? input.print(requireNonNull(call.argument()))
              : input.print(call);
      calls.add(text);
      columns.add(text);
    }
    String title =
        switch (aggregate.phase()) {
          case SINGLE -> "Aggregate";
          case PARTIAL -> "Partial Aggregate";
          case FINAL -> "Final Aggregate";
        };
    String keys = aggregate.keys().isEmpty() ? "" : " by " + input.printColumns(aggregate.keys());
    return entry(title + keys + calls, columns);
  }

  private String motion(PlanNode.Receive receive, Slice receiver, ExprPrinter input) {
    Slice sender = plan.slices().get(receive.sliceId());
    String route = " Motion " + instances(sender) + ":" + instances(receiver);
    String motion =
        switch (sender.motion()) {
          case Motion.Broadcast _ -> "Broadcast" + route;
          case Motion.Redistribute(var keys) ->
              "Redistribute"
                  + route
                  + (keys.isEmpty() ? " in turn" : " on " + input.printColumns(keys));
          case Motion.ToOwner _ -> "Explicit Redistribute" + route;
          case Motion.Gather _, Motion.Result _ ->
              receive.mergeKeys().isEmpty() || instances(sender) == 1
                  ? "Gather" + route
                  : "Gather Merge" + route + " by " + input.printOrder(receive.mergeKeys());
        };
    String place =
        switch (sender.placement()) {
          case Placement.Coordinator _ -> "the coordinator";
          case Placement.AllSegments _ -> "all segments";
          case Placement.OneSegment(int shard) -> "the segment of shard " + shard;
        };
    return motion + " [slice " + sender.id() + " on " + place + "]";
  }

  private int instances(Slice slice) {
    return slice.placement() instanceof Placement.AllSegments ? environment.segmentCount() : 1;
  }

  private List<String> suppliedColumns(PlanNode.Supplied supplied) {
    return environment.systemViews().stream()
        .filter(view -> view.name().equals(supplied.name()))
        .findFirst()
        .map(view -> view.fields().stream().map(Field::name).toList())
        .orElseGet(() -> numbered(supplied));
  }

  private String name(QualifiedName table) {
    return environment.settings().searchPath().indexOf(table.schema()) == 0
        ? table.name()
        : table.toString();
  }

  private ExprPrinter printer(List<String> columns) {
    return new ExprPrinter(
        columns.stream().map(text -> Ascii.truncate(text, MAX_NAME_LENGTH, "...")).toList(),
        environment.settings().zone());
  }

  private static String name(JoinKind kind) {
    return switch (kind) {
      case INNER -> "";
      case LEFT -> "Left ";
      case RIGHT -> "Right ";
      case FULL -> "Full ";
      case LEFT_SEMI -> "Semi ";
      case LEFT_ANTI -> "Anti ";
      case RIGHT_SEMI -> "Right Semi ";
      case RIGHT_ANTI -> "Right Anti ";
      case MARK -> "Mark ";
      case MARK_IN -> "In ";
    };
  }

  private static String runtimeFilters(List<RuntimeFilter> filters, List<String> columns) {
    return filters.stream()
        .map(filter -> "#" + filter.id() + " " + columns.get(filter.column()))
        .collect(Collectors.joining(", "));
  }

  private static List<String> numbered(PlanNode node) {
    return IntStream.rangeClosed(1, node.types().size()).mapToObj(n -> "column" + n).toList();
  }

  private static Entry entry(String title, List<String> columns) {
    return new Entry(title, List.of(), columns);
  }

  private static Stream<String> names(Generators generators) {
    Stream<String> values =
        generators.each().stream()
            .flatMap(
                each ->
                    each.types().stream()
                        .map(
                            _ -> each instanceof Generators.Range ? "generate_series" : "element"));
    return Streams.concat(
        values,
        Stream.ofNullable(generators.hasOrdinality() ? "ordinality" : null),
        Stream.ofNullable(generators.hasPosition() ? "position" : null));
  }
}
