package listen

// In these lists, _ joins the words of a phrase, and a leading - marks the end of a word.

// answers are whole turns, written without their spaces. "Okay" and "well" are
// left out, because they open a sentence as often as they end one.
const answers = `yes yeah yep yup no nope stop go goahead continue proceed cancel abort undo done correct exactly
	yesplease nothanks nothankyou thanks thankyou goodbye bye doit soundsgood nevermind
	zero one two three four five six seven eight nine ten
	sí oui non sim não sì ja nein gracias merci grazie obrigado obrigada danke हाँ हां नहीं
	네 예 응 아니요 아니오 아니 좋아요 그만 멈춰 감사합니다
	はい いいえ うん やめて 止めて お願いします ありがとう
	是 是的 对 對 好 好的 不 不是 不要 不行 可以 停 继续 繼續 谢谢 謝謝`

// neverLast cannot end even a question.
const neverLast = `the a an and but um uh your my their our`

// openWords need another word after them.
var openWords = map[string]string{
	"en": `the a an my your our their its every and or but so because if unless although whereas while whether than nor
		to of with from into onto for at by as about between without within toward towards via
		um uh er erm hmm uhm well i i'm i'll i'd i've we'll we're we've you're they're it's that's there's let's
		don't doesn't not_to which whose very called named such_as and_then but_then and_also i_mean you_know kind_of can_you could_you`,
	"es": `el la los las un una unos unas y o pero porque que de del a al en con para por sin mi tu su eh este entonces pues`,
	"fr": `le la les un une des du de et ou mais parce_que que qui à au aux dans avec pour sur sans mon ma ton ta euh donc alors`,
	"de": `der die den dem des eine einen einem und oder aber weil dass wenn für von zum zur im äh ähm also`,
	"it": `il lo la i gli le un una e o ma perché che di del della a al in con per su ehm quindi allora`,
	"pt": `o a os as um uma e ou mas porque que de do da em na com para por sem meu minha então`,
	"hi": `और या लेकिन क्योंकि कि तो का की के को में से पर अगर मतलब`,
	"ko": `그리고 그래서 그런데 근데 하지만 그러면 그럼 그러니까 또 음 어 그 저 이 -을 -를 -은 -는 -에 -에서 -으로 -의 -와 -과 -고 -면 -는데 -지만 -니까 -해서 -어서 -아서 -거나 -랑`,
	"ja": `そして それから それで でも だから あと えっと えーと ええと えー あの あのー その この まず を が は に へ と の も や けど ので から たら れば ながら`,
	"zh": `然后 然後 但是 可是 不过 因为 因為 所以 如果 而且 或者 还有 還有 就是 那个 那個 这个 這個 一个 嗯 呃 和 跟 把 被 给 在 从 对于 时候 時候 的话 的話 改成`,
}

// closedPhrases end on an open word, and are whole all the same.
const closedPhrases = `think_so hope_so guess_so do_so as_well very_well works_well went_well option_a plan_a
	こんにちは こんばんは もの こと 现在 存在`

// doubtfulWords end a thought about as often as they do not.
var doubtfulWords = map[string]string{
	"en": `is are was were be been am will would can could should shall may might must have has had not
		in on like then also just maybe okay ok now when where who he she we they says said`,
	"ja": `て で`,
}

// negations are never respelled as a term.
const negations = `no not never don't doesn't didn't won't can't isn't shouldn't`
