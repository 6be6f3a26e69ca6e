# Model-written examples and word lists for Vietnamese.
words:
  "yes": >-
    có vâng ừ đúng phải chuẩn yes 👍
  agreement: >-
    ok oke dạ được đồng nhận chốt
  "no": >-
    không khong ko đừng thôi sai chối 👎
  negation: >-
    không chẳng chưa khỏi hông hổng khum khong chang chua ko k kh hok hem
  condition: >-
    nhưng nếu trừ miễn tuy chỉ song thay ngoại nhưg nhung neu tru mien
  number: >-
    hai ba bốn tư năm lăm sáu bảy bẩy tám chín mười mươi chục trăm nghìn ngàn triệu bon muoi
    tram nghin ngan
  day: >-
    nay mai mốt qua thứ t2 t3 t4 t5 t6 t7 cn
  filler: >-
    ờm ừm à ạ ơ thì nhé nha nhá nhe ơi xin vui lòng cảm cám ơn giúp giùm
  preposition: >-
    ở tại đến tới từ vào lúc về đi trong cho den toi tu vao luc
  frequent: >-
    là của và có không tôi mình bạn em anh được cho này đó một các những với ở thì mà để đã đang
    sẽ rồi cũng trong khi từ đến về ra vào đi gì nào ạ nhé cái
  interrogative: >-
    gì đâu nào bao mấy ai
  # These are next to a personal name.
  title: >-
    ông bà
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  relative_date: >-
    hôm nay, ngày mai, hôm qua, ngày kia, ngày mốt, tối nay, cuối tuần
  deictic: >-
    này, sau, tới, trước
  connector: >-
    ngày, vào
  clock_word: >-
    giờ, h
  clock_fraction: >-
    rưỡi
  clock_link: >-
    kém
phrases:
  acknowledgement: >-
    cảm ơn, cám ơn, hiểu rồi
  conjunction: >-
    và, hoặc
  rejection_before: >-
    không phải, ngoại trừ, trừ, thay vì, không muốn
  rejection_after_date: >-
    không được
  rejection_gap: >-
    là, vào, ở, đến, đi, ngày
examples:
  affirm: |
    vâng đúng rồi
    dạ được
    dạ đồng ý
    ừ đặt đi
    ok chốt
    hoàn toàn đồng ý
    hoàn toàn chính xác
    được đó
    có, tôi muốn
    da dung roi
    ok dat giup minh
    không cần thay đổi gì cả
    có
    Có.
    có ạ
    vâng
    vâng ạ
    dạ
    dạ vâng
    dạ có
    ừ
    ừa
    uh
    ờ
    ok
    oke
    okie
    ok nhé
    ok luôn
    được
    được ạ
    được chứ
    đúng
    đúng rồi
    đúng vậy
    đúng thế
    dạ đúng
    phải
    phải rồi
    chính xác
    chuẩn
    chuẩn luôn
    đồng ý
    tôi đồng ý
    mình đồng ý nhé
    nhất trí
    xác nhận
    tôi xác nhận
    chấp nhận
    tán thành
    duyệt
    tôi cho phép
    tất nhiên
    tất nhiên rồi
    dĩ nhiên
    chắc chắn rồi
    có chứ
    chốt
    chốt đơn
    chốt vậy đi
    triển luôn
    quất luôn
    đặt đi
    đặt giúp mình nhé
    làm đi
    cứ làm đi
    tiến hành đi
    tiếp tục đi
    thanh toán đi
    cứ trừ tiền đi
    gửi đi
    lấy cái đó
    không vấn đề gì
    không thành vấn đề
    không sao, cứ đặt đi
    sao lại không
    không cần sửa gì
    không có gì sai
    tôi không phản đối
    không sai
    còn gì bằng
    khỏi sửa, đúng hết rồi
    nghe hay đấy
    nghe ổn đó
    ổn rồi
    hợp lý
    tuyệt vời
    giờ đó hợp với tôi
    vâng, cảm ơn
    có, làm ơn
    được, cảm ơn bạn
    thông tin đúng hết
    co
    vang
    da vang
    duoc
    dc
    đc
    dung roi
    dung vay
    dong y
    toi dong y
    xac nhan
    chinh xac
    chuan roi
    tat nhien
    dat di
    chot don
    khong van de gi
    ok ban
    ukm
    ừ đúng rồi
    có nha!
    yes
  negate: |
    dạ không đúng
    dạ không cần
    ừ đừng đặt
    hoàn toàn không đồng ý
    hoàn toàn sai
    không được đâu
    không, tôi không muốn
    khong phai
    khong muon
    khong xac nhan
    ko can dau
    chẳng cần
    không
    Không.
    không ạ
    dạ không
    không đâu
    không nhé
    hông
    khum
    ko
    k
    không, cảm ơn
    thôi khỏi
    khỏi
    không cần
    không cần đâu
    không muốn
    không được
    không bao giờ
    không đời nào
    miễn đi
    tất nhiên là không
    chắc chắn không
    tuyệt đối không
    dĩ nhiên không
    còn lâu
    làm gì có
    đâu có
    đâu phải
    không phải
    không phải vậy
    sai
    sai rồi
    sai hết
    không đúng
    chưa đúng
    không chính xác
    nhầm rồi
    bạn hiểu sai rồi
    thông tin bị sai
    chả đúng gì cả
    không đồng ý
    tôi không đồng ý
    không xác nhận
    không chấp nhận
    tôi từ chối
    tôi phản đối
    tôi không cho phép
    không duyệt
    không chốt
    không ok
    đừng
    đừng đặt
    đừng làm
    đừng trừ tiền
    đừng gửi
    không đặt nữa
    tôi không trả đâu
    không lấy
    tốt nhất là đừng
    xin đừng làm vậy
    không ổn
    không hợp
    giờ đó không được
    nghe tệ quá
    chẳng hay chút nào
    tôi đổi ý rồi
    tôi chưa hề đồng ý
    tôi có nói có đâu
    đắt quá
    không quan tâm
    ừ thôi khỏi
    ok không cần nữa
    vâng, tôi không lấy
    được rồi, bỏ cái đó đi
    hay lắm, sai hết rồi
    đúng, mắc quá
    dạ thôi ạ
    ờ không
    có đâu mà đúng
    đúng gì mà đúng
    khong
    khong a
    hok
    khong can
    khong duoc
    ko dc
    khong dung
    ko phai
    sai roi
    khong dong y
    dung dat nua
    dung tru tien
    thoi khoi
    toi tu choi
    doi y roi
    ko cam on
    no
    không, sai địa chỉ
    lần này thì không
    tiếc là không
    hổng chịu
    ko đồng ý
  hedge: |
    có lẽ
    có thể
    chắc vậy
    chắc là được
    hình như đúng
    hình như vậy
    chắc thế
    có lẽ được
    không chắc
    chưa chắc
    không biết
    không rõ nữa
    khó nói
    còn tùy
    tùy giá
    gần đúng
    đúng một phần
    tạm được
    sao cũng được
    đang phân vân
    hên xui
    không hẳn
    nửa đúng nửa sai
    không nhớ
    chắc ok
    co le
    chac vay
    ko chac
    khong biet
    hinh nhu dung
    được nhưng đừng thứ sáu
    ok nếu miễn phí
    được, mà đổi thành ba người
    vâng, đổi giờ trước đã
    đúng trừ ngày
    đồng ý miễn là được hoàn tiền
    có nếu được giảm giá
    ok nhưng dùng thẻ khác
    đúng nhưng tên bị sai
    được mỗi tội hơi đắt
    ừ, dời sang mai
    ok, tám giờ thay vì bảy giờ
    chỉ xác nhận cái đầu
    có ghế cửa sổ thì đặt
    vâng, thêm một người nữa
    đặt đi nhưng bỏ bữa sáng
    giao hôm nay thì lấy
    chỉ khi bao ship
    đồng ý với một điều kiện
    đúng, tuy nhiên địa chỉ cũ rồi
    về cơ bản là đúng
    vợ tôi chịu thì ok
    vâng, sửa số điện thoại giúp
    được nhưng không quá một triệu
    ừ mà trễ hơn chút
    ok, trừ một nửa thôi
    không mưa thì được
    được thì được nhưng xa quá
    vâng nhưng
    ok, lấy cỡ lớn hơn
    ok neu mien phi
    duoc nhung doi gio
    dung nhung sai ten
    dong y neu giam gia
    ok ma doi sang mai
    dc nhung re hon
    con tuy
    gan dung
    có, trừ khi hết chỗ đẹp
    ừ chắc đúng
  wait: |
    đợi đã
    chờ chút
    đợi tí
    khoan
    khoan đã
    từ từ
    một phút
    chờ mình xíu
    chưa
    chưa đâu
    để sau
    lát nữa
    bây giờ thì chưa
    để tôi nghĩ đã
    để mình xem lại
    để tôi kiểm tra
    để hỏi vợ đã
    ok chờ chút
    vâng đợi tí
    ừ khoan
    được, để xem đã
    đừng vội
    khoan hãy đặt
    tôi chưa sẵn sàng
    mai tôi trả lời
    đang tìm thẻ
    cho tôi thêm thời gian
    chưa quyết định
    doi chut
    cho xiu
    khoan da
    tu tu
    de sau
    de minh xem lai
    ok doi ti
  question: |
    đúng không
    có đúng không
    phải không
    được không
    thật không
    thật à
    thật hả?
    chắc chưa
    bạn chắc chứ
    ok?
    đúng chưa
    ổn không
    vậy hả
    xác nhận chưa
    đã đặt chưa
    trừ tiền rồi à
    tôi có nên đồng ý không
    đồng ý thì sao
    từ chối thì sao
    tôi đang xác nhận cái gì
    có bắt buộc đồng ý không
    bao nhiêu tiền
    tổng bao nhiêu
    có miễn phí không
    có phí gì không
    gồm thuế chưa
    có hủy được không
    có hoàn tiền không
    sau này đổi được chứ?
    có an toàn không
    thẻ nào
    khi nào trừ tiền
    mấy giờ
    ngày nào
    ở đâu
    đặt tên ai
    ngày mai đúng không
    năm mươi euro phải không
    còn lựa chọn nào khác
    trả ngay à
    mất bao lâu
    có vấn đề gì không
    xác nhận thế nào
    có hóa đơn không
    được chưa
    có hay không
    chốt rồi hả
    đúng?
    tôi đồng ý hồi nào vậy?
    giá cuối chưa
    dung khong
    dung ko
    phai ko
    duoc khong
    dc ko
    that ko
    chac chua
    bao nhieu tien
    xac nhan chua
    ok chua
  stop: |
    dừng
    dừng lại
    dừng ngay
    ngừng
    ngưng đi
    hủy
    huỷ
    hủy đi
    hủy bỏ
    hủy hết
    hủy thao tác
    thoát
    kết thúc
    thôi
    thôi bỏ đi
    bỏ đi
    quên đi
    dẹp đi
    đủ rồi
    tôi không muốn tiếp tục
    không làm nữa
    đừng hỏi nữa
    dừng ở đây
    ok hủy đi
    dung lai
    huy
    huy di
    thoi bo di
    thoat
    stop
  follow_up: |
    tại sao
    vì sao
    sao vậy
    sao lại hỏi vậy
    hỏi để làm gì
    ý bạn là gì
    nghĩa là sao
    là sao
    giải thích đi
    nói rõ hơn đi
    nói thêm đi
    tôi không hiểu
    chưa hiểu lắm
    ví dụ
    sao cần cái này
    tai sao
    la sao
    y ban la gi
    noi lai di
    ko hieu
    giai thich di
  repeat: |
    nhắc lại giúp mình
    hả?
    gì cơ?
    gì?
    sao cơ?
    nói lại đi
    nhắc lại
    lặp lại
    bạn nói gì?
    bạn nói lại được không?
    hả
    gì cơ
  greeting: |
    xin chào
    chào
    chào bạn
    chào em
    chào anh
    chào shop
    chào buổi sáng
    chào buổi tối
    alo
    a lô
    hi
    hello
    hế lô
    shop ơi
    bạn ơi
    có ai không
    lâu rồi không gặp
    xin chao
    chao ban
    em chào chị ạ
  goodbye: |
    tạm biệt
    bye
    bai bai
    bái bai
    hẹn gặp lại
    gặp lại sau
    mai gặp nhé
    chúc ngủ ngon
    ngủ ngon
    mình đi đây
    tôi phải đi rồi
    nói chuyện sau nhé
    chúc một ngày tốt lành
    giữ sức khỏe nhé
    cảm ơn, tạm biệt
    ok bye
    thôi chào nhé
    tam biet
    hen gap lai
    pp
  other: |
    cám ơn nhiều
    cảm ơn bạn nhé
    thanks
    haha
    hihi
    ra vậy
    trời ơi
    tôi thấy rất vui
    mình khỏe
    mệt quá
    đói bụng
    hôm nay trời đẹp
    chán ghê
    bạn dễ thương quá
    buồn ngủ
    đau đầu
    tâm trạng tuyệt vời
    tôi muốn mua vé máy bay
    kiểm tra đơn hàng
    mở nhạc
    kể chuyện cười đi
    đặt báo thức bảy giờ
    quên mật khẩu
    cho gặp nhân viên
    hủy đơn hàng của tôi
    xem số dư
    toi muon nap tien
    Hà Nội
    đi Đà Nẵng
    Nguyễn Văn Nam
    tôi tên Lan
    ba người
    ngày mai
    tối thứ sáu
    50
    2 giờ chiều
    sai gon
    màu đỏ
    cỡ lớn
    tiền mặt
    cái đó
    với lại
    của tôi
    asdf
    vàng
    dạ dày
    đồng hồ
    hàng không
    không khí
    bên phải
    dược phẩm
    karaoke
    Dũng
    chốt cửa
    đứng đợi xe buýt
    da khô
    cô giáo
    hôm qua bạn tôi nói được
    chưa nhận email xác nhận
    nút đồng ý bị lỗi
    nhà không có mạng
    cho xem thực đơn
    anh ấy luôn nói không
    tôi có một con mèo
    tôi là sinh viên
    đang ở công ty
    tàu đến đúng giờ
  courtesy: |
    cảm ơn
    cám ơn
    cảm ơn bạn
    cảm ơn nhiều
    làm ơn
    xin lỗi
    cam on
    🙂
    😊
    🙏
