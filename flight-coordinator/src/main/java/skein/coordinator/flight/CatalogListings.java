package skein.coordinator.flight;

import com.google.common.collect.Lists;
import com.google.protobuf.Message;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.sql.FlightSqlProducer;
import org.apache.arrow.flight.sql.SqlInfoBuilder;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import skein.coordinator.session.Session;
import skein.coordinator.statement.Listed;
import skein.coordinator.statement.Listing;
import skein.coordinator.statement.Statements;
import skein.core.catalog.Catalog;
import skein.core.catalog.QualifiedName;
import skein.core.value.Bytes;
import skein.engine.text.LikePattern;

/// Answers Flight SQL's metadata commands. Each command is its own ticket.
final class CatalogListings {
  private static final int ROWS_PER_BATCH = 256;

  private final Statements statements;
  private final BufferAllocator allocator;
  private final SqlInfoBuilder serverInfo = ServerInfo.create();

  CatalogListings(Statements statements, BufferAllocator allocator) {
    this.statements = statements;
    this.allocator = allocator;
  }

  static Schema schema(Message command) {
    return switch (command) {
      case FlightSql.CommandGetSqlInfo _ -> FlightSqlProducer.Schemas.GET_SQL_INFO_SCHEMA;
      case FlightSql.CommandGetCatalogs _ -> FlightSqlProducer.Schemas.GET_CATALOGS_SCHEMA;
      case FlightSql.CommandGetDbSchemas _ -> FlightSqlProducer.Schemas.GET_SCHEMAS_SCHEMA;
      case FlightSql.CommandGetTableTypes _ -> FlightSqlProducer.Schemas.GET_TABLE_TYPES_SCHEMA;
      case FlightSql.CommandGetTables tables ->
          tables.getIncludeSchema()
              ? FlightSqlProducer.Schemas.GET_TABLES_SCHEMA
              : FlightSqlProducer.Schemas.GET_TABLES_SCHEMA_NO_SCHEMA;
      case FlightSql.CommandGetPrimaryKeys _ -> FlightSqlProducer.Schemas.GET_PRIMARY_KEYS_SCHEMA;
      case FlightSql.CommandGetImportedKeys _ -> FlightSqlProducer.Schemas.GET_IMPORTED_KEYS_SCHEMA;
      case FlightSql.CommandGetExportedKeys _ -> FlightSqlProducer.Schemas.GET_EXPORTED_KEYS_SCHEMA;
      case FlightSql.CommandGetCrossReference _ ->
          FlightSqlProducer.Schemas.GET_CROSS_REFERENCE_SCHEMA;
      default -> throw Messages.misplaced(command);
    };
  }

  void send(Session session, Message command, ServerStreamListener listener) {
    if (command instanceof FlightSql.CommandGetSqlInfo request) {
      sendServerInfo(request, listener);
      return;
    }
    try (var root = VectorSchemaRoot.create(schema(command), allocator)) {
      List<List<Object>> rows = rows(command, statements.list(session));
      listener.start(root);
      for (List<List<Object>> batch : Lists.partition(rows, ROWS_PER_BATCH)) {
        fill(root, batch);
        listener.putNext();
      }
    }
    listener.completed();
  }

  private void sendServerInfo(FlightSql.CommandGetSqlInfo request, ServerStreamListener listener) {
    serverInfo.send(request.getInfoList(), listener);
  }

  private static List<List<Object>> rows(Message command, Listing listing) {
    return switch (command) {
      case FlightSql.CommandGetCatalogs _ -> List.of(row(Catalog.DATABASE));
      case FlightSql.CommandGetDbSchemas request -> schemas(request, listing);
      case FlightSql.CommandGetTables request -> tables(request, listing);
      case FlightSql.CommandGetPrimaryKeys request -> primaryKey(request, listing);
      case FlightSql.CommandGetTableTypes _ ->
          Stream.of(Listed.Kind.values()).map(kind -> row(typeName(kind))).toList();
      // The rest list foreign keys, which no table has.
      default -> List.of();
    };
  }

  private static List<List<Object>> schemas(
      FlightSql.CommandGetDbSchemas request, Listing listing) {
    if (request.hasCatalog() && !request.getCatalog().equals(Catalog.DATABASE)) {
      return List.of();
    }
    return listing.schemas().stream()
        .filter(like(request.hasDbSchemaFilterPattern(), request.getDbSchemaFilterPattern()))
        .map(schema -> row(Catalog.DATABASE, schema))
        .toList();
  }

  private static List<List<Object>> tables(FlightSql.CommandGetTables request, Listing listing) {
    if (request.hasCatalog() && !request.getCatalog().equals(Catalog.DATABASE)) {
      return List.of();
    }
    var schemaMatches =
        like(request.hasDbSchemaFilterPattern(), request.getDbSchemaFilterPattern());
    var nameMatches =
        like(request.hasTableNameFilterPattern(), request.getTableNameFilterPattern());
    List<String> types = request.getTableTypesList();
    var rows = new ArrayList<List<Object>>();
    for (Listed relation : listing.relations()) {
      QualifiedName name = relation.name();
      String type = typeName(relation.kind());
      if (schemaMatches.test(name.schema())
          && nameMatches.test(name.name())
          && (types.isEmpty() || types.contains(type))) {
        var row = new ArrayList<>(row(Catalog.DATABASE, name.schema(), name.name(), type));
        if (request.getIncludeSchema()) {
          row.add(Schemas.serialize(Schemas.ofColumns(relation)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static List<List<Object>> primaryKey(
      FlightSql.CommandGetPrimaryKeys request, Listing listing) {
    if (request.hasCatalog() && !request.getCatalog().equals(Catalog.DATABASE)) {
      return List.of();
    }
    var rows = new ArrayList<List<Object>>();
    for (Listed relation : listing.relations()) {
      QualifiedName name = relation.name();
      Listed.Key key = relation.primaryKey();
      if (key != null
          && name.name().equals(request.getTable())
          && (!request.hasDbSchema() || name.schema().equals(request.getDbSchema()))) {
        for (int index = 0; index < key.columns().size(); index++) {
          rows.add(
              row(
                  Catalog.DATABASE,
                  name.schema(),
                  name.name(),
                  key.columns().get(index).name(),
                  index + 1,
                  key.name()));
        }
      }
    }
    return rows;
  }

  private static String typeName(Listed.Kind kind) {
    return switch (kind) {
      case MATERIALIZED_VIEW -> "MATERIALIZED VIEW";
      case SYSTEM_VIEW -> "SYSTEM VIEW";
      case TABLE -> "TABLE";
      case VIEW -> "VIEW";
    };
  }

  private static Predicate<String> like(boolean given, String pattern) {
    if (!given) {
      return _ -> true;
    }
    var like = new LikePattern(Bytes.of(pattern));
    return name -> {
      Bytes text = Bytes.of(name);
      return like.matches(text.data(), text.start(), text.end());
    };
  }

  private static List<Object> row(Object... values) {
    return List.of(values);
  }

  private static void fill(VectorSchemaRoot root, List<List<Object>> rows) {
    root.allocateNew();
    for (int row = 0; row < rows.size(); row++) {
      List<Object> values = rows.get(row);
      for (int column = 0; column < values.size(); column++) {
        FieldVector vector = root.getVector(column);
        switch (values.get(column)) {
          case Integer number -> ((IntVector) vector).setSafe(row, number);
          case byte[] bytes -> ((VariableWidthFieldVector) vector).setSafe(row, bytes);
          case Object text ->
              ((VariableWidthFieldVector) vector)
                  .setSafe(row, text.toString().getBytes(StandardCharsets.UTF_8));
        }
      }
    }
    root.setRowCount(rows.size());
  }
}
