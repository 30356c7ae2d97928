package skein.sql.slice;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode;
import skein.sql.varying.Execution;

/// Copies plan nodes with the constants of one execution.
///
/// @param leaves the tables that a scan has to read with those constants
record PlanBinding(Execution values, Function<PlanNode.Scan, List<Table>> leaves) {
  PlanNode bind(PlanNode node) {
    return switch (node) {
      case PlanNode.Scan scan -> scan(scan);
      case PlanNode.Values(var types, var rows) ->
          new PlanNode.Values(types, each(rows, values::resolveRow));
      case PlanNode.Series(var input, var generators, var arguments) ->
          new PlanNode.Series(bind(input), generators, values.bind(arguments));
      case PlanNode.Filter(var input, var condition) ->
          new PlanNode.Filter(bind(input), values.bind(condition));
      case PlanNode.Project(var input, var expressions) ->
          new PlanNode.Project(bind(input), values.bind(expressions));
      case PlanNode.Join join -> join(join);
      case PlanNode.Aggregate(var input, var phase, var keys, var calls) ->
          new PlanNode.Aggregate(bind(input), phase, keys, each(calls, this::call));
      case PlanNode.Sort(var input, var keys, var limit) ->
          new PlanNode.Sort(bind(input), keys, limit);
      case PlanNode.Limit(var input, long offset, var count) ->
          new PlanNode.Limit(bind(input), offset, count);
      case PlanNode.Window(var input, var partition, var order, var calls) ->
          new PlanNode.Window(bind(input), partition, order, calls);
      case PlanNode.UnionAll(var inputs) -> new PlanNode.UnionAll(each(inputs, this::bind));
      case PlanNode.Insert(var input, var target, var family, var onlyIf, var arbiters) ->
          new PlanNode.Insert(bind(input), target, family, onlyIf, arbiters);
      case PlanNode.Claim claim -> claim(claim);
      case PlanNode.Loop(int id, var kind, var input, var body) ->
          new PlanNode.Loop(id, kind, bind(input), bind(body));
      case PlanNode.Retained(var input, int loopId) -> new PlanNode.Retained(bind(input), loopId);
      case PlanNode.External _, PlanNode.WorkingRows _ -> node;
    };
  }

  private PlanNode scan(PlanNode.Scan scan) {
    return new PlanNode.Scan(
        scan.table(),
        each(leaves.apply(scan), Table::id),
        scan.replicated(),
        scan.columns(),
        optional(scan.filter()),
        scan.runtimeFilters(),
        scan.outputs(),
        scan.search() == null ? null : search(scan.search()));
  }

  private IndexSearch search(IndexSearch search) {
    return switch (search) {
      case IndexSearch.Lookup(var index, var ranges) ->
          new IndexSearch.Lookup(index, each(ranges, this::range));
      case IndexSearch.JoinKeys _ -> search;
      case IndexSearch.AllOf(var parts) -> new IndexSearch.AllOf(each(parts, this::search));
      case IndexSearch.AnyOf(var parts) -> new IndexSearch.AnyOf(each(parts, this::search));
    };
  }

  private IndexSearch.Range range(IndexSearch.Range range) {
    return new IndexSearch.Range(
        values.resolve(range.prefix()),
        values.resolveOrNull(range.low()),
        values.resolveOrNull(range.high()));
  }

  private PlanNode join(PlanNode.Join join) {
    return new PlanNode.Join(
        join.kind(),
        bind(join.probe()),
        bind(join.build()),
        join.keys(),
        optional(join.condition()),
        optional(join.markCondition()),
        join.runtimeFilters(),
        join.outputs(),
        join.merge());
  }

  private PlanNode claim(PlanNode.Claim claim) {
    return new PlanNode.Claim(
        bind(claim.input()),
        claim.target(),
        claim.family(),
        claim.rowId(),
        claim.tableId(),
        claim.mode(),
        claim.waiting(),
        claim.refusesRepeats(),
        claim.limit());
  }

  private AggregateCall call(AggregateCall call) {
    return call.map(values::bind);
  }

  private @Nullable Expr optional(@Nullable Expr expression) {
    return expression == null ? null : values.bind(expression);
  }

  private static <T, R> List<R> each(List<T> items, Function<T, R> function) {
    return new ArrayList<>(Lists.transform(items, function::apply));
  }
}
