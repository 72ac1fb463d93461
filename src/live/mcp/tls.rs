//! Checking a server's certificate as the host does, and naming what is wrong with it.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore,
    SignatureScheme,
};

use super::channel::ProbeError;
use crate::base::Machine;
use crate::launch::Trust;
use crate::rules::live::NetworkFailure;

pub fn config(machine: &Machine, trust: &Trust, is_node: bool) -> Result<Arc<ClientConfig>, ProbeError> {
    let in_file = |path| {
        let pem = machine.read(path).ok()?;
        Some(CertificateDer::pem_slice_iter(&pem).flatten().collect::<Vec<_>>())
    };
    let trusted = match trust {
        Trust::Any => Vec::new(),
        Trust::Only(path) => in_file(path).ok_or(ProbeError::Network(NetworkFailure::CaFileUnreadable))?,
        Trust::Public { extra_file, system } => {
            let mut trusted = webpki_root_certs::TLS_SERVER_ROOT_CERTS.to_vec();
            trusted.extend(extra_file.as_deref().and_then(in_file).unwrap_or_default());
            if *system {
                trusted.extend(rustls_native_certs::load_native_certs().certs);
            }
            trusted
        }
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.iter().cloned());
    #[allow(deprecated, reason = "the alternative, aws-lc, is a large C build on every platform")]
    let provider = crypto::ring::default_provider();
    let (algorithms, accepts_any) = (provider.signature_verification_algorithms, matches!(trust, Trust::Any));
    let verifier = Arc::new(Verifier { roots, trusted, algorithms, accepts_any, is_node });
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let builder = builder.expect("ring has the default versions");
    Ok(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth().into())
}

#[derive(Debug)]
struct Verifier {
    roots: RootCertStore,
    trusted: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
    accepts_any: bool,
    /// Node also takes an authority's own certificate as a server's, and a host name in the subject.
    is_node: bool,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.accepts_any {
            return Ok(ServerCertVerified::assertion());
        }
        let parsed = ParsedCertificate::try_from(certificate)?;
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &self.roots,
            intermediates,
            now,
            self.algorithms.all,
        ) {
            // `openssl req -x509` makes such a certificate. Its dates are checked before this error is raised.
            Err(error) if is_an_authoritys(&error) && is_self_issued(certificate) => {
                if !(self.is_node && self.trusted.contains(certificate)) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
            }
            checked => checked?,
        }
        if !(self.is_node && subject_names(certificate, name)) {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn is_an_authoritys(error: &Error) -> bool {
    let Error::InvalidCertificate(CertificateError::Other(other)) = error else { return false };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

fn is_self_issued(certificate: &CertificateDer) -> bool {
    webpki::EndEntityCert::try_from(certificate).is_ok_and(|parsed| parsed.issuer() == parsed.subject())
}

/// Whether the certificate lists no host names, and its common name covers `name`.
fn subject_names(certificate: &CertificateDer, name: &ServerName) -> bool {
    const COMMON_NAME_OID: [u8; 5] = [6, 3, 0x55, 4, 3];
    let (Ok(parsed), ServerName::DnsName(name)) = (webpki::EndEntityCert::try_from(certificate), name) else {
        return false;
    };
    let (subject, name) = (parsed.subject(), name.as_ref());
    let wildcard =
        name.split_once('.').filter(|(_, rest)| rest.contains('.')).map(|(_, rest)| format!("*.{rest}"));
    let covers = |at: usize| {
        // A tag and a length come before the text.
        let [_, length, rest @ ..] = &subject[at + COMMON_NAME_OID.len()..] else { return false };
        let text = rest.get(..usize::from(*length)).unwrap_or_default();
        wildcard.as_deref().into_iter().chain([name]).any(|name| name.as_bytes().eq_ignore_ascii_case(text))
    };
    parsed.valid_dns_names().next().is_none()
        && memchr::memmem::find_iter(subject, &COMMON_NAME_OID).any(covers)
}

pub fn failure(error: &Error) -> NetworkFailure {
    use CertificateError::*;
    match error {
        Error::InvalidCertificate(UnknownIssuer | BadSignature) => NetworkFailure::Untrusted,
        Error::InvalidCertificate(
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. },
        ) => NetworkFailure::Expired,
        Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            NetworkFailure::WrongName
        }
        Error::InvalidMessage(_) => NetworkFailure::NotTls,
        Error::AlertReceived(AlertDescription::CertificateRequired | AlertDescription::BadCertificate) => {
            NetworkFailure::NeedsClientCertificate
        }
        Error::InvalidCertificate(_) => NetworkFailure::OddCertificate,
        _ => NetworkFailure::NoCommonTls,
    }
}
