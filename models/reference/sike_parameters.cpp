#include "models/reference/sike_parameters.hpp"

namespace isovp {
namespace {

Fp2Integer from_hex(const char* re, const char* im) {
  return {.re = mpz_class{re, 16}, .im = mpz_class{im, 16}};
}

// The values are those of the SIKE specification, on the curve y^2 = x^3 + 6x^2 + x.

SikeParameters p434() {
  return {
      .name = "p434",
      .e2 = 216,
      .e3 = 137,
      .p = mpz_class{"2341f271773446cfc5fd681c520567bc65c783158aea3fdc1767ae2fffffffff"
                     "fffffffffffffffffffffffffffffffffffffffffffff",
                     16},
      .fp_bytes = 55,
      .message_bytes = 16,
      .shared_secret_bytes = 16,
      .key2_bits = 216,
      .key3_bits = 217,
      .basis2 = {from_hex("3ccfc5e1f050030363e6920a0f7a4c6c71e63de63a0e6475af621995705f7c84"
                          "500cb2bb61e950e19eab8661d25c4a50ed279646cb48",
                          "1ad1c1cae7840edda6d8a924520f60e573d3b9dfac6d189941cb22326d284a88"
                          "16cc4249410fe80d68047d823c97d705246f869e3ea50"),
                 from_hex("c7461738340efcf09ce388f666eb38f7f3afd42dc0b664d9f461f31aa2edc6b4"
                          "ab71bd42f4d7c058e13f64b237ef7ddd2abc0deb0c6c",
                          "25de37157f50d75d320dd0682ab4a67e471586fbc2d31aa32e6957fa2b2614c4"
                          "cd40a1e27283eaaf4272ae517847197432e2d61c85f5"),
                 from_hex("f37ab34ba0cead94f43cdc50de06ad19c67ce4928346e829cb92580da84d7c36"
                          "506a2516696bbe3aeb523ad7172a6d239513c5fd2516",
                          "196ca2ed06a657e90a73543f3902c208f410895b49cf84cd89be9ed6e4ee7e8d"
                          "f90b05f3fdb8bdfe489d1b3558e987013f9806036c5ac")},
      .basis3 = {from_hex("8664865ea7d816f03b31e223c26d406a2c6cd0c3d667466056aae85895ec3736"
                          "8bfc009dfafcb3d97e639f65e9e45f46573b0637b7a9",
                          "0"),
                 from_hex("12e84d7652558e694bf84c1fbdaaf99b83b4266c32ec65b10457bcaf94c63eb0"
                          "63681e8b1e7398c0b241c19b9665fdb9e1406da3d3846",
                          "0"),
                 from_hex("1cd28597256d4ffe7e002e87870752a8f8a64a1cc78b5a2122074783f51b4fde"
                          "90e89c48ed91a8f4a0ccbacbfa7f51a89ce518a52b76c",
                          "147073290d78dd0cc8420b1188187d1a49dbfa24f26aad46b2d9bb547dbb6f63"
                          "a760ecb0c2b20be52fb77bd2776c3d14bcbc404736ae4")},
  };
}

SikeParameters p503() {
  return {
      .name = "p503",
      .e2 = 250,
      .e3 = 159,
      .p = mpz_class{"4066f541811e1e6045c6bdda77a4d01b9bf6c87b7e7daf13085bda2211e7a0ab"
                     "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
                     16},
      .fp_bytes = 63,
      .message_bytes = 24,
      .shared_secret_bytes = 24,
      .key2_bits = 250,
      .key3_bits = 252,
      .basis2 = {from_hex("2ed31a03825fa14bc1d92c503c061d843223e611a92d7c5fbec0f2c915ee7eee"
                          "73374df6a1161ea00cdcb786155e21fd38220c3772ce670bc68274b851678",
                          "1ee4e4e9448fbbab4b5baef280a99b7bf86a1ce05d55bd603c3ba9d7c08fd8de"
                          "7968b49a78851ffbc6d0a17cb2fa1b57f3babef87720dd9a489b5581f915d2"),
                 from_hex("325cf6a8e2c6183a8b9932198039a7f965ba8587b67925d08d809dbf9a69de1b"
                          "621f7f134fa2dab82ff5a2615f92cc71419fffaaf86a290d604ab167616461",
                          "3e7b0494c8e60a8b72308ae09ed34845b34ea0911e356b77a11872cf7feeff74"
                          "5d98d0624097bc1ad7cd2adf7ffc2c1aa5ba3c6684b964fa555a0715e57db1"),
                 from_hex("3d24cf1f347f1da54c1696442e6afc192cee5e320905e0eab3c9d3fb595ca26c"
                          "154f39427a0416a9f36337354cf1e6e5aedd73df80c710026d49550ac8ce9f",
                          "6869ea28e4cee05dcee8b08acd59775d03daa0dc8b094c85156c212c23c72cb2"
                          "ab2d2d90d46375aa6d66e58e44f8f219431d3006fded7993f51649c029498")},
      .basis3 = {from_hex("32d03fd1e99ed0cb05c0707af74617cbea5ac6b75905b4b54b1b0c2d73697840"
                          "155e7b1005efb02b5d02797a8b66a5d258c76a3c9ef745cece11e9a178badf",
                          "0"),
                 from_hex("39014a74763076675d24cf3fa28318dac75bcb04e54addc6494693f72ebb7da7"
                          "dc6a3bbcd188dad5bece9d6bb4abdd05db38c5fbe52d985dcaf74422c24d53",
                          "0"),
                 from_hex("c1465fd048ffb8bf2158ed57f0cfff0c4d5a4397c7542d722567700fdbb8b282"
                          "5cab4b725764f5f528294b7f95c17d560e25660ad3d07ab011d95b2cb522",
                          "288165466888be1e78db339034e2b8c7bdf0483bfa7ab943dfa05b2d17123179"
                          "16690f5e713740e7c7d4838296e67357dc34e3460a95c330d5169721981758")},
  };
}

SikeParameters p610() {
  return {
      .name = "p610",
      .e2 = 305,
      .e3 = 192,
      .p = mpz_class{"27bf6a768819010c251e7d88cb255b2fa10c4252a9ae7bf45048ff9abb1784de"
                     "8aa5ab02e6e01fffffffffffffffffffffffffffffffffffffffffffffffffff"
                     "fffffffffffffffffffffffff",
                     16},
      .fp_bytes = 77,
      .message_bytes = 24,
      .shared_secret_bytes = 24,
      .key2_bits = 305,
      .key3_bits = 304,
      .basis2 = {from_hex("1b368bc6019b46cd802129209b3e65b98bc64a92bc4db2f9f3ac96b97a1b9c12"
                          "4df549b528f18beecb1666d27d47530435e84221272f3a97fb80527d8f8a359f"
                          "8f1598d365744ca3070a5f26c",
                          "1459685dca7112d1f6030dbc98f2c9cbb41617b6ad913e6523416ccbd8ed9c78"
                          "41d97df83092b9b3f2af00d62e08dad8fa743cbcccc1782be0186a3432d3c97c"
                          "37ca16873bede01f0637c1aa2"),
                 from_hex("25da39ec90cdfb9bc0f772cda52cb8b5a9f478d7af8dbba0aeb3e52432822dd8"
                          "8c38f4e3aec0746e56149f1fe89707c77f8ba4134568629724f4a8e34b06bfe5"
                          "c5e66e0867ec38b283798b8a",
                          "2250e1959256ae502428338cb4715399551aec78d8935b2dc73fcdcfbdb1a011"
                          "8a2d3ef03489ba6f637b1c7fee7e5f31340a1a537b76b5b736b4cdd284918918"
                          "e8c986fc02741fb8c98f0a0ed"),
                 from_hex("1b36a006d05f9e370d5078cca54a16845b2bff737c865368707c0dbbe9f5a62a"
                          "9b9c79adf11932a9fa4806210e25c92db019cc146706dfbc7fa2638ecc4343c1"
                          "e390426faa7f2f07fda163fb5",
                          "183c9abf2297ca69699357f58fed92553436bbeba2c3600d89522e7009d19ea5"
                          "d6c18cff993aa3aa33923ed93592b0637ed0b33adf12388ae912bc4ae4749e2d"
                          "f3c3292994dcf37747518a992")},
      .basis3 = {from_hex("1587822e647707ed4313d3be6a811a694fb201561111838a0816bfb5dec625d2"
                          "3772de48a26d78c04eeb26ca4a571c67ce4dc4c620282876b2f2fc2633ca548c"
                          "3ab0c45cc991417a56f7fefeb",
                          "0"),
                 from_hex("14e647cb19b7eaaac640a9c26b9c26db7deda8fc9399f4f8ce620d2b2200480f"
                          "4338755ae16d0e090f15ea1882166836a478c6e161c938e4eb8c2dd779b45ffd"
                          "d17dcdf158af48de126b3a047",
                          "0"),
                 from_hex("1db73bc2de666d24e59af5e23b79251ba0d189629ef87e56c38778a448face31"
                          "2d08edfb876c3fd45ecf3746d96e2cadbba08b1a206c47ddd93137059e34c90e"
                          "2e42e10f30f6e5f52ded74222",
                          "1b2c30180daf5d91871555ce8efec76a4d521f877b754311228c7180a3e2318b"
                          "4e7a00341ff99f34e35bf7a1053ca76fd77c0afae38e2091862ab4f1dd4c8d9c"
                          "83de37acba6646edb4c238b48")},
  };
}

SikeParameters p751() {
  return {
      .name = "p751",
      .e2 = 372,
      .e3 = 239,
      .p = mpz_class{"6fe5d541f71c0e12909f97badc668562b5045cb25748084e9867d6ebe876da95"
                     "9b1a13f7cc76e3ec968549f878a8eeafffffffffffffffffffffffffffffffff"
                     "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
                     16},
      .fp_bytes = 94,
      .message_bytes = 32,
      .shared_secret_bytes = 32,
      .key2_bits = 372,
      .key3_bits = 378,
      .basis2 = {from_hex("4514f8cc94b140f24874f8b87281fa6004ca5b3637c68ac0c0bdb29838051f38"
                          "5fbbcc300bbb24bfbbf6710d7dc8b29acb81e429bd1bd5629ad0ecad7c90622f"
                          "6bb801d0337ee6bc78a7f12fdcb09decfae8bfd643c89c3bac1d87f8b6fa",
                          "158abf500b5914b3a96ced5fdb37d6dd925f2d6e4f7fea3cc16e108575407773"
                          "7ea6f8cc74938d971da289dcf2435bcac1897d2627693f9bb167dc01be34ac49"
                          "4c60b8a0f65a28d7a31ea0d54640653a8099ce5a84e4f0168d818af02041"),
                 from_hex("1723d2bfa01a78bf4e39e3a333f8a7e0b415a17f208d3419e7591d59d8abdb7e"
                          "e6d2b2dfcb21ac29a40f837983c0f057fd041ad93237704f1597d87f074f6829"
                          "61a38b5489d1019924f8a0ef5e4f1b2e64a7ba536e219f5090f76276290e",
                          "2569d7eafb6c60b244ef49e05b5e23f73c4f44169a7e02405e90ceb680cb0756"
                          "054ac0e3dce95e2950334262cc973235c2f87d89500bcd465b078bd0debdf322"
                          "a2f86aedfdcfee65c09377efba0c5384dd837bedb710209fbc8ddb8c35c7"),
                 from_hex("6066e07f3c0d964e8bc963519fac8397df477aea9a067f3be343bc53c883af29"
                          "ccf008e5a30719a29357a8c33eb3600cd078af1c40ed5792763a4d213ebde44c"
                          "c623195c387e0201e7231c529a15af5ab743ee9e7c9c37af3051167525bb",
                          "50e30c2c06494249bc4a144eb5f31212bd05a2af0cb3064c322fc3604fc5f5fe"
                          "3a08fb3a02b05a48557e15c992254ffc8910b72b8e1328b4893cdcfbfc003878"
                          "881ce390d909e39f83c5006e0ae979587775443483d13c65b107fada5165")},
      .basis3 = {from_hex("605d4697a245c394b98024a5554746dc12ff56d0c6f15d2f48123b6d9c498eee"
                          "98e8f7cd6e216e2f1ff7ce0c969cca29caa2faa57174ef985ac0a50426001876"
                          "0e9fdf67467e20c13982ff5b49b8beab05f6023af873f827400e453432fe",
                          "0"),
                 from_hex("5bf9544781803cbd7e0ea8b96d934c5cbca970f9cc327a0a7e4dad931ec29baa"
                          "8a854b8a9fde5409af96c5426fa375d99c68e9ae714172d7f04502d45307fa48"
                          "39f39a28338bbafd54a461a535408367d5132e6aa0d3da6973360f8cd0f1",
                          "0"),
                 from_hex("55e5124a05d4809585f67fe9ea1f02a06cd411f38588bb631bf789c3f98d1c33"
                          "25843bb53d9b011d8bd1f682c0e4d8a5e723364364e40dad1b7a476716ac7d1b"
                          "a705ccdd680bfd4fe4739cc21a9a59ed544b82566bf633e8950186a79fe3",
                          "5ac57eafd6cc7569e8b53a148721953262c5b404c143380adcc184b6c21f0caf"
                          "e095b7e9c79ca88791f9a72f1b2f3121829b2622515b694a16875ed637f421b5"
                          "39e66f2fef1ce8dcefc8aea608055e9c44077266ab64611bf851ba06c821")},
  };
}

}  // namespace

std::span<const SikeParameters> sike_parameter_sets() {
  static const std::array sets = {p434(), p503(), p610(), p751()};
  return sets;
}

}  // namespace isovp
