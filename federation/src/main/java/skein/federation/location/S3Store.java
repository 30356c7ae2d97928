package skein.federation.location;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/// Objects in an S3 bucket.
final class S3Store implements ObjectStore {
  /// A larger object is sent in parts of this size, which bounds an upload's memory.
  static final int PART_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(S3Store.class);

  private final S3Location location;
  private final String bucket;
  private final S3Client client;

  S3Store(S3Location location) {
    this.location = location;
    this.bucket = location.bucket();
    this.client = S3Clients.create(location);
  }

  @Override
  public byte[] read(String key, long offset, int length) {
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    byte[] data =
        call(
                "read",
                key,
                name -> client.getObjectAsBytes(get -> get.bucket(bucket).key(name).range(range)))
            .asByteArrayUnsafe();
    if (data.length != length) {
      throw FileErrors.truncated(address(key));
    }
    return data;
  }

  @Override
  public Upload create(String key) {
    return new S3Upload(key);
  }

  @Override
  public void delete(String key) {
    List<MultipartUpload> unfinished =
        call(
                "list the uploads of",
                key,
                name -> client.listMultipartUploads(list -> list.bucket(bucket).prefix(name)))
            .uploads();
    for (MultipartUpload upload : unfinished) {
      if (upload.key().equals(location.prefix() + key)) {
        abort(key, upload.uploadId());
      }
    }
    call("delete", key, name -> client.deleteObject(delete -> delete.bucket(bucket).key(name)));
  }

  private void abort(String key, String uploadId) {
    call(
        "abort the upload of",
        key,
        name ->
            client.abortMultipartUpload(
                abort -> abort.bucket(bucket).key(name).uploadId(uploadId)));
  }

  @Override
  public String address(String key) {
    return location + key;
  }

  @Override
  public void close() {
    client.close();
  }

  /// Runs a request on the object's full name. The SDK's exception is not kept as a cause, because
  /// a server's message may repeat the access key.
  @CanIgnoreReturnValue
  private <T> T call(String action, String key, Function<String, T> request) {
    try {
      return request.apply(location.prefix() + key);
    } catch (S3Exception e) {
      throw refusal(action, key, e);
    } catch (SdkException e) {
      throw SqlError.of(
              SqlState.IO_ERROR,
              "could not %s \"%s\": %s",
              action,
              address(key),
              Throwables.getRootCause(e).getMessage())
          .hint(
              "Check that %s is running and can be reached from every server.",
              Objects.toString(location.endpoint(), "S3 in " + location.region()));
    }
  }

  private SqlError refusal(String action, String key, S3Exception e) {
    String code = Objects.requireNonNullElse(e.awsErrorDetails().errorCode(), "no error code");
    if (e.statusCode() == 416) {
      return FileErrors.truncated(address(key));
    }
    SqlState state =
        switch (e.statusCode()) {
          case 401, 403 -> SqlState.INSUFFICIENT_PRIVILEGE;
          case 404 -> SqlState.UNDEFINED_FILE;
          default -> SqlState.IO_ERROR;
        };
    SqlError error =
        SqlError.of(
            state,
            "could not %s \"%s\": S3 answered %d (%s)",
            action,
            address(key),
            e.statusCode(),
            code);
    return switch (code) {
      case "NoSuchBucket" -> error.hint("Create the bucket \"%s\" first.", bucket);
      case "NoSuchKey" -> error.hint("Something other than Skein removed the object.");
      case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
          error.hint("Check that the bucket is in the region %s.", location.region());
      case "AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken" ->
          error.hint("Check the tablespace's keys, and what they are allowed to do.");
      default -> error;
    };
  }

  private final class S3Upload implements Upload {
    private final String key;
    private final ByteBuffer buffer = ByteBuffer.allocate(PART_BYTES);
    private final List<CompletedPart> parts = new ArrayList<>();

    /// Set while a multipart upload is open.
    private @Nullable String uploadId;

    S3Upload(String key) {
      this.key = key;
    }

    @Override
    public void write(byte[] data, int offset, int length) {
      for (int done = 0; done < length; ) {
        if (!buffer.hasRemaining()) {
          sendPart();
        }
        int count = Math.min(length - done, buffer.remaining());
        buffer.put(data, offset + done, count);
        done += count;
      }
    }

    @Override
    public void commit() {
      if (uploadId == null) {
        call("write", key, name -> client.putObject(put -> put.bucket(bucket).key(name), body()));
        return;
      }
      sendPart();
      call(
          "write",
          key,
          name ->
              client.completeMultipartUpload(
                  complete ->
                      complete
                          .bucket(bucket)
                          .key(name)
                          .uploadId(uploadId)
                          .multipartUpload(upload -> upload.parts(parts))));
      uploadId = null;
    }

    private void sendPart() {
      if (uploadId == null) {
        uploadId =
            call(
                    "write",
                    key,
                    name ->
                        client.createMultipartUpload(
                            create ->
                                create
                                    .bucket(bucket)
                                    .key(name)
                                    .checksumAlgorithm(ChecksumAlgorithm.CRC32)))
                .uploadId();
      }
      int number = parts.size() + 1;
      UploadPartResponse sent =
          call(
              "write",
              key,
              name ->
                  client.uploadPart(
                      part ->
                          part.bucket(bucket)
                              .key(name)
                              .uploadId(uploadId)
                              .partNumber(number)
                              .checksumAlgorithm(ChecksumAlgorithm.CRC32),
                      body()));
      parts.add(
          CompletedPart.builder()
              .partNumber(number)
              .eTag(sent.eTag())
              .checksumCRC32(sent.checksumCRC32())
              .build());
      buffer.clear();
    }

    private RequestBody body() {
      int length = buffer.position();
      return RequestBody.fromContentProvider(
          () -> new ByteArrayInputStream(buffer.array(), 0, length),
          length,
          "application/octet-stream");
    }

    @Override
    public void close() {
      if (uploadId != null) {
        try {
          abort(key, uploadId);
        } catch (SqlError e) {
          LOG.warn("An unfinished upload stays until its key is deleted: {}", e.getMessage());
        }
      }
    }
  }
}
