<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <journal-meta>
      <journal-title-group><journal-title>Invented Reports</journal-title></journal-title-group>
    </journal-meta>
    <article-meta>
      <article-id pub-id-type="doi">10.5555/invented.1</article-id>
      <title-group>
        <article-title>Mastitis in cattle, and illness in the families who milk them</article-title>
      </title-group>
      <pub-date pub-type="epub"><year>2023</year></pub-date>
      <abstract>
        <p>Farm families often drink their own milk untreated. On 40 farms, <italic>Staphylococcus aureus</italic> caused most mastitis in cattle, and the same strains were found in humans with pneumonia or endocarditis. Diarrhea in children went with <italic>Salmonella enterica</italic> in the tank.</p>
      </abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Introduction</title>
      <p>Mastitis is the costliest illness of dairy cattle, and also affects sheep. Its usual causes are <italic>Staphylococcus aureus</italic> and <italic>Escherichia coli</italic>. In humans, <italic>S. aureus</italic> can lead to sepsis and to septic arthritis. We asked how often a strain passes from the herd to the household.</p>
    </sec>
    <sec>
      <title>Methods</title>
      <p>We visited each farm monthly for a year, sampled the milk tank, and examined every cow with signs of mastitis. Family doctors reported each case of diarrhea, pneumonia or skin infection. Strains were compared by sequencing, and their virulence was tested in mice.</p>
    </sec>
    <sec>
      <title>Results</title>
      <p>Of 212 cases of mastitis, <italic>S. aureus</italic> caused 118 and <italic>E. coli</italic> 61 (Table 1). The yeast <italic>Candida albicans</italic> appeared only after long courses of antibiotics. One farmer with aortic valve stenosis developed endocarditis from his own herd's strain. Seven children had salmonellosis, all on farms that also kept chickens.</p>
      <table-wrap id="t1">
        <label>Table 1</label>
        <caption><p>Causes of mastitis on 40 farms.</p></caption>
        <table>
          <tr><th>Organism</th><th>Cases</th></tr>
          <tr><td>Staphylococcus aureus</td><td>118</td></tr>
          <tr><td>Escherichia coli</td><td>61</td></tr>
          <tr><td>Pseudomonas aeruginosa</td><td>24</td></tr>
          <tr><td>Candida albicans</td><td>9</td></tr>
        </table>
      </table-wrap>
    </sec>
    <sec>
      <title>Discussion</title>
      <p>A herd with mastitis is a small but real risk to the household. We found no listeriosis, although <italic>Listeria monocytogenes</italic> was in three tanks. Boiling the milk would have prevented every case of salmonellosis.</p>
    </sec>
  </body>
  <back>
    <ref-list>
      <title>References</title>
      <ref id="r1"><label>1</label><mixed-citation>Listeriosis in lambs after a wet harvest. Invented Reports, 2021.</mixed-citation></ref>
    </ref-list>
  </back>
</article>
