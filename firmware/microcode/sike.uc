# The SIKE key encapsulation. A firmware imports this file and supplies its four rounds:
#
#   isogen2(key) and isogen3(key) give a public key, as fp2[3]
#   isoex2(key, public_key) and isoex3(key, public_key) give the shared j-invariant

parameter E2             # p = 2^E2 · 3^E3 − 1
parameter E3
parameter KEY2_BITS
parameter KEY3_BITS
parameter MESSAGE_BYTES
parameter SECRET_BYTES
parameter BASIS2_PARTS   # x(P), x(Q) and x(P − Q) on the start curve, real part first
parameter BASIS3_PARTS

const START_A = 6
const BASIS2 = [fp2(BASIS2_PARTS[2 * i], BASIS2_PARTS[2 * i + 1]) for i in 0..3]
const BASIS3 = [fp2(BASIS3_PARTS[2 * i], BASIS3_PARTS[2 * i + 1]) for i in 0..3]

const KEY2_BYTES = (KEY2_BITS + 7) / 8
const KEY3_BYTES = (KEY3_BITS + 7) / 8
const PK_BYTES = 6 * FP_BYTES
const SK_BYTES = MESSAGE_BYTES + KEY3_BYTES + PK_BYTES
const CT_BYTES = PK_BYTES + MESSAGE_BYTES

routine decode_public_key(pk: bytes[PK_BYTES]) -> (x: fp2[3]) {
  parts = [from_bytes(pk[i * FP_BYTES..(i + 1) * FP_BYTES]) for i in 0..6]
  x = [fp2(parts[2 * i], parts[2 * i + 1]) for i in 0..3]
}

# The ladder reads KEY2_BITS bits, so the bits above them need no masking.
routine ephemeral_key(m: bytes[MESSAGE_BYTES], pk: bytes[PK_BYTES]) -> (key: bytes[KEY2_BYTES]) {
  key = shake256(m ++ pk, KEY2_BYTES)
}

routine mask(text: bytes[MESSAGE_BYTES], j: fp2) -> (masked: bytes[MESSAGE_BYTES]) {
  masked = xor(text, shake256(to_bytes(j), MESSAGE_BYTES))
}

entry keygen(s: bytes[MESSAGE_BYTES], key: bytes[KEY3_BYTES]) -> (pk: bytes[PK_BYTES], sk: bytes[SK_BYTES]) {
  pk = to_bytes(isogen3(key))
  sk = s ++ key ++ pk
}

entry encaps(m: bytes[MESSAGE_BYTES], pk: bytes[PK_BYTES]) -> (ct: bytes[CT_BYTES], ss: bytes[SECRET_BYTES]) {
  key = ephemeral_key(m, pk)
  ct = to_bytes(isogen2(key)) ++ mask(m, isoex2(key, decode_public_key(pk)))
  ss = shake256(m ++ ct, SECRET_BYTES)
}

entry decaps(sk: bytes[SK_BYTES], ct: bytes[CT_BYTES]) -> (ss: bytes[SECRET_BYTES]) {
  s = sk[0..MESSAGE_BYTES]
  key = sk[MESSAGE_BYTES..MESSAGE_BYTES + KEY3_BYTES]
  pk = sk[MESSAGE_BYTES + KEY3_BYTES..SK_BYTES]
  c0, c1 = ct[0..PK_BYTES], ct[PK_BYTES..CT_BYTES]

  m = mask(c1, isoex3(key, decode_public_key(c0)))
  # Implicit rejection: a ciphertext that m does not lead to gets a secret made from s.
  is_honest = to_bytes(isogen2(ephemeral_key(m, pk))) == c0
  ss = shake256(select(is_honest, m, s) ++ ct, SECRET_BYTES)
}
